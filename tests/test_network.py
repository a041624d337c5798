import pytest

from engine.network import default_route, ranked

LINUX = """\
Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT
wlp2s0\t00000000\t0101A8C0\t0003\t0\t0\t600\t00000000\t0\t0\t0
enp0s3\t00000000\t0100000A\t0003\t0\t0\t100\t00000000\t0\t0\t0
tun0\t00000000\t0100080A\t0003\t0\t0\t0\t00000080\t0\t0\t0
docker0\t000011AC\t00000000\t0001\t0\t0\t0\t0000FFFF\t0\t0\t0
"""
MAC = "   route to: default\ndestination: default\n    gateway: 192.168.1.1\n  interface: en0\n"
WINDOWS = """\
Aktive Routen:
     Netzwerkziel    Netzwerkmaske          Gateway    Schnittstelle Metrik
          0.0.0.0          0.0.0.0      192.168.1.1    192.168.1.23     55
          0.0.0.0          0.0.0.0   Auf Verbindung       10.20.0.7     25
        127.0.0.0        255.0.0.0   Auf Verbindung       127.0.0.1    331
Ständige Routen:
          0.0.0.0          0.0.0.0         10.9.9.1       1
"""


@pytest.mark.parametrize(
    ("system", "table", "card"),
    [("Linux", LINUX, "enp0s3"), ("Darwin", MAC, "en0"), ("Windows", WINDOWS, "10.20.0.7")],
)
def test_the_default_route_is_read_from_each_systems_table(system, table, card):
    assert default_route(system, table) == card
    assert default_route(system, "") == ""


@pytest.mark.parametrize(
    "virtual", ["VMware Network Adapter VMnet8", "vEthernet (WSL)", "bridge100", "utun3"]
)
@pytest.mark.parametrize("route", ["Wi-Fi", "203.0.113.9", "utun3", ""])
def test_a_virtual_adapter_comes_after_the_real_one(virtual, route):
    cards = [("lo", "127.0.0.1"), (virtual, "192.168.64.1"), ("en5", "169.254.1.1"), ("Wi-Fi", "203.0.113.9")]
    assert ranked(cards, route) == ["203.0.113.9", "192.168.64.1", "169.254.1.1", "127.0.0.1"]


def test_the_default_route_decides_between_real_cards_and_may_be_a_bridge():
    cards = [("eth0", "10.0.0.2"), ("vEthernet (External)", "192.168.1.5")]
    assert ranked(cards, "192.168.1.5")[0] == "192.168.1.5"
    assert ranked(cards, "eth0")[0] == "10.0.0.2"
