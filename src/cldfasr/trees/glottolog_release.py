"""The release of Glottolog that `--classification glottolog` fetches, once, into the cache."""

import hashlib
from pathlib import Path

import platformdirs

from cldfasr._util.errors import InputError
from cldfasr._util.progress import announce
from cldfasr.io.datasets import DOWNLOAD_TIMEOUT_SECONDS, fetch
from cldfasr.io.origin import Origin

KEYWORD = "glottolog"
VERSION = "5.1"
_COMMIT = "b6d3ea20a1a305a94b1e8a1198943f26b7bd2756"
URL = f"https://raw.githubusercontent.com/glottolog/glottolog-cldf/{_COMMIT}/cldf/"
SHA256 = {
    "classification.nex": "d88ef707b96549b310ade1b81c7e5268797773d9c516780ec8b0a3b20128e251",
    "languages.csv": "b5cb2e35d74d97d590469d3a219e16dd93629adf1e247c25a3da27327758c5e7",
}
_CREDITS = {
    "dc:title": f"Glottolog {VERSION} as CLDF",
    "dc:bibliographicCitation": "Hammarström, H., Forkel, R., Haspelmath, M. & Bank, S. 2024. "
    f"Glottolog {VERSION}. Leipzig: Max Planck Institute for Evolutionary Anthropology.",
    "dc:license": "https://creativecommons.org/licenses/by/4.0/",
    "dcat:accessURL": f"https://github.com/glottolog/glottolog-cldf/tree/{_COMMIT}",
}


def cached() -> Origin | None:
    """None unless all files are there and sound. It never downloads."""
    paths = [_folder() / name for name in SHA256]
    if not all(path.is_file() and _sha256(path) == SHA256[path.name] for path in paths):
        return None
    files = tuple(map(str, paths))
    return Origin(files[0], f"Glottolog {VERSION}", files=files, properties=_CREDITS)


def fetched() -> Origin:
    if origin := cached():
        return origin
    import pooch

    announce(f"Fetching Glottolog {VERSION} (3 MB) into {_folder()}. This happens once.")
    pooch.get_logger().disabled = True
    download = pooch.HTTPDownloader(timeout=DOWNLOAD_TIMEOUT_SECONDS)
    by_hand = "or give the path of classification.nex from Glottolog's CLDF release"
    for name, sha256 in SHA256.items():
        try:
            pooch.retrieve(URL + name, sha256, name, _folder(), downloader=download)
        except ValueError:
            raise InputError(
                f"{URL + name} does not have the checksum of Glottolog {VERSION}, and was "
                f"discarded. Try again, {by_hand}."
            ) from None
        except OSError as error:
            status = getattr(getattr(error, "response", None), "status_code", None)
            reason = f"status {status}" if status else error.strerror or type(error).__name__
            raise InputError(
                f"Cannot fetch {URL + name} into {_folder()} ({reason}). Check the connection "
                f"and the folder, {by_hand}."
            ) from None
    origin = cached()
    assert origin
    return origin


def _folder() -> Path:
    return platformdirs.user_cache_path("cldfasr") / f"glottolog-{VERSION}"


def _sha256(path: Path) -> str:
    return hashlib.sha256(fetch(path)).hexdigest()
