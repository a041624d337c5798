"""A file's format, told by its first bytes. An upload's own name is only a label."""

import re

from engine.messages import InputError

SIGNATURES = {
    "Excel": rb"\xd0\xcf\x11\xe0|PK\x03\x04",  # an archive has been unpacked by then
    "Parquet": rb"PAR1\x15",
    "PDF": rb"%PDF",
    "RTF": rb"\{\\rtf",
    "Feather": rb"ARROW1\0|FEA1\0|\xff\xff\xff\xff",
    "HDF5": rb"\x89HDF",
    "NetCDF": rb"CDF[\x01\x02\x05]",
    "NumPy": rb"\x93NUMPY",
    "MATLAB": rb"MATLAB \d\.\d MAT-file",
    "pickle": rb"\x80[\x02-\x05]",
    "R data": rb"RD[AX]\d\n|X\n\0\0",
    "SPSS": rb"\$FL[23]@",
    "Stata": rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\0",
    "SAS": rb"\0{12}\xc2\xea\x81\x60",
    "SQLite": rb"SQLite format 3\0",
    "Avro": rb"Obj\x01",
    "7z": rb"7z\xbc\xaf",
    "RAR": rb"Rar!\x1a",
    "bzip2": rb"BZh\d1AY",
    "xz": rb"\xfd7zXZ",
    "Zstandard": rb"\x28\xb5\x2f\xfd",
    "tar": rb"(?s:.{257})ustar[\0 ]",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
}
# Documents that are zip archives inside, each with a member that only it has.
DOCUMENTS = {
    "Excel": r"xl/workbook\.(?:xml|bin)",
    "Word": r"word/document\.xml",
    "PowerPoint": r"ppt/presentation\.xml",
    "EPUB": r"META-INF/container\.xml",
    "OpenDocument": r"META-INF/manifest\.xml",
    "Apple iWork": r"Index/Document\.iwa",
}


def binary_format(content: bytes) -> str | None:
    """
    >>> binary_format(b"%PDF-1.7"), binary_format(b"date,visits")
    ('PDF', None)
    """
    return next((name for name, signature in SIGNATURES.items() if re.match(signature, content)), None)


def document_format(members: list[str]) -> str | None:
    """None for a plain archive."""
    found = (name for name, part in DOCUMENTS.items() if any(re.fullmatch(part, one) for one in members))
    return next(found, None)


def unreadable(name: str) -> InputError:
    return InputError(
        "This file's format is {name}, which SeqLab does not read here. Save it as CSV or as plain text.",
        name=name,
    )
