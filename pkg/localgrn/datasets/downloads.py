"""Public files at pinned addresses, checked by their SHA-256."""

from dataclasses import dataclass
from pathlib import Path

from localgrn.core.errors import InputError
from localgrn.core.options import PathLike
from localgrn.io.ownership import checksum

TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Source:
    """Files under one address, with the SHA-256 of each."""

    address: str
    checksums: dict[str, str]

    def fetch(self, folder: Path) -> None:
        """Download what `folder` lacks."""
        import pooch

        files = pooch.create(folder, self.address, registry=self.checksums)
        for name in self.checksums:
            try:
                files.fetch(name, downloader=pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS))
            except (OSError, ValueError) as error:  # pooch raises ValueError for a wrong checksum
                raise InputError(
                    f"Cannot download {self.address}{name}: {error}.\n"
                    "Try again, or fetch the files on another machine and give their folder with `data=`."
                ) from error

    def check(self, folder: PathLike) -> None:
        """For files that the user fetched."""
        for name, wanted in self.checksums.items():
            if not (path := Path(folder, name)).is_file():
                raise InputError(f"{folder} holds no {name}. Add it from {self.address}{name}")
            if checksum(path) != wanted:
                raise InputError(
                    f"{path} is not the published file. Fetch it again from {self.address}{name}"
                )


def on_github(repository: str, commit: str, folder: str, checksums: dict[str, str]) -> Source:
    return Source(f"https://raw.githubusercontent.com/{repository}/{commit}/{folder}/", checksums)


def cache(name: str) -> Path:
    import pooch

    return Path(pooch.os_cache("localgrn")) / name
