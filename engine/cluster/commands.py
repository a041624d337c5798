"""`seqlab scheduler` and `seqlab worker`."""

import asyncio
import os
from argparse import Namespace
from pathlib import Path

from distributed import Scheduler
from distributed.cli.dask_worker import main as dask_worker
from distributed.security import Security

from engine.cluster.joining import ClusterAddress, write_join_file
from engine.installation import command
from engine.network import own_addresses
from engine.runs.housekeeping import keep_expiring
from engine.runs.imports import ONE_THREAD

NO_DASHBOARD = "127.0.0.1:0"  # Dask always serves a few pages, without TLS


def scheduler(options: Namespace) -> int:
    asyncio.run(_serve(options.address or own_addresses()[0], options.port, Path(options.join_file)))
    return 0


def worker(options: Namespace) -> int:
    way = ClusterAddress.to(options.cluster)
    os.environ.update(ONE_THREAD)
    keep_expiring()
    arguments = ["--nthreads=1", f"--nworkers={options.processes}", "--memory-limit=0"]
    arguments += ["--no-dashboard", f"--dashboard-address={NO_DASHBOARD}"]
    if way.credentials:
        arguments += [f"--tls-{part}={way.credentials}" for part in ("ca-file", "cert", "key")]
    return dask_worker([way.address, *arguments], "seqlab worker")


async def _serve(host: str, port: int, join_file: Path) -> None:
    security = Security.temporary()
    async with Scheduler(
        host=host,
        port=port,
        protocol="tls",
        security=security,
        dashboard=False,
        dashboard_address=NO_DASHBOARD,
    ) as started:
        write_join_file(join_file, started.address, security)
        print(
            f"\nThe scheduler listens on {started.address}. Copy {join_file} to each machine, privately.\n"
            f"On a worker, run:  {command(f'worker {join_file.name}')}\n"
            f"On the server, set SEQLAB_CLUSTER to that file's path, and run:  {command('classroom')}\n",
            flush=True,
        )
        await started.finished()
