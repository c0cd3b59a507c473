"""Small files that unpack to a gigabyte or more, given to the real command in a process that cannot hold them."""

import struct
import subprocess
import sys
import zipfile
import zlib

import pytest

MEGABYTE = 2**20
UNPACKED_MEGABYTES = 1000
CAPPED = """
import resource, sys, psutil
import anima_engine.keeping.archive, anima_engine.keeping.persona
from anima_desktop.cli.main import run

cap = psutil.Process().memory_info().vms + 300 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for path in sys.argv[2:]:
    print(run(["--home", sys.argv[1], "import", path]))
"""


def deflated(opening, filler):
    """After a full flush a block stands alone, so it can be repeated without being packed again."""
    packer = zlib.compressobj(wbits=-15)
    first, block = (packer.compress(part) + packer.flush(zlib.Z_FULL_FLUSH) for part in (opening, filler * MEGABYTE))
    return first + block * UNPACKED_MEGABYTES + packer.flush()


def archive(path, name, packed, stated_bytes):
    with zipfile.ZipFile(path, "w") as file:
        file.writestr(name, packed)
        file.getinfo(name).compress_type, file.getinfo(name).file_size = zipfile.ZIP_DEFLATED, stated_bytes
        if name == "anima.db":
            file.writestr("anima.json", '{"format": 1}')
    return path


def picture(path, packed):
    chunks = b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0), b"zTXtchara\0\0\x78\x9c" + packed, b"IEND"
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on the address space")
def test_what_unpacks_past_a_limit_is_refused_under_a_memory_cap(tmp_path, home):
    log, size = deflated(b"SQLite format 3\0", b"\0"), UNPACKED_MEGABYTES * MEGABYTE
    text, lists = deflated(b'[{"mapping": "', b"a"), deflated(b'[{"mapping": [', b"[],")
    causes = {
        archive(tmp_path / "1", "anima.db", log, 10**10): "past the limit of 8,000 MB",
        archive(tmp_path / "2", "anima.db", log, MEGABYTE): "damaged",  # it lies about its size
        archive(tmp_path / "3", "conversations.json", text, 3 * size): "past the limit of 2 GB",
        archive(tmp_path / "4", "conversations.json", text, size): "limit of 64 MB",
        archive(tmp_path / "5", "conversations.json", lists, size): "limit of 1,000,000 objects",
        archive(tmp_path / "6", "conversations.json", deflated(b'{"mes": "', b"a"), size): "limit of 16,000,000",
        archive(tmp_path / "7", "card.json", text, size): "past the limit of 16 MB",
        picture(tmp_path / "8", text): "past the limit of 16 MB",
    }
    ran = subprocess.run([sys.executable, "-c", CAPPED, home, *causes], capture_output=True, text=True)
    assert ran.stdout.split() == ["1"] * len(causes), ran.stderr
    for cause, told in zip(causes.values(), ran.stderr.splitlines(), strict=True):
        assert cause in told
    assert not home.exists()
