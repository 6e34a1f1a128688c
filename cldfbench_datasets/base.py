"""What the four datasets share. cldfbench imports them all whenever it looks for one, so
everything slow is imported where it is used."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import cldfbench
import platformdirs

from cldfasr._util.errors import InputError
from cldfbench_datasets.sources import Source

if TYPE_CHECKING:
    from cldfbench_datasets.building import Selected

CC_BY = "https://creativecommons.org/licenses/by/4.0/"


class StudyDataset(cldfbench.Dataset):
    about: ClassVar[dict[str, str]]  # the fields of cldfbench's Metadata
    sources: ClassVar[dict[str, Source]]  # by the folder in raw/ that each goes to
    gold: ClassVar[str] = ""  # the ID of the language to score against

    def __init__(self) -> None:
        # The package's own folder may be read-only.
        home = os.environ.get("CLDFASR_HOME") or platformdirs.user_data_dir("cldfasr")
        self.dir = Path(home).expanduser() / self.id
        super().__init__()
        self.metadata = self.metadata_cls(id=self.id, **self.about)

    def cldf_specs(self) -> cldfbench.CLDFSpec:
        return cldfbench.CLDFSpec(self.cldf_dir, "Wordlist", metadata_fname="cldf-metadata.json")

    def select(self) -> "Selected":
        """The study's part of the raw data."""
        raise NotImplementedError

    def download(self) -> None:
        from cldfasr.io.folder import replacing

        with replacing(self.raw_dir) as staging:
            for folder, source in self.sources.items():
                source.download(staging / folder)

    def makecldf(self) -> None:
        from cldfasr.io.folder import replacing
        from cldfbench_datasets.building import write_dataset

        if not all((self.raw_dir / folder).is_dir() for folder in self.sources):
            raise InputError(f"{self.raw_dir} has no data. Run `cldfbench download {self.id}`.")
        selected = self.select()
        with replacing(self.cldf_dir) as staging:
            write_dataset(staging, selected, self, self.sources, self.gold)

    def ready(self) -> Path:
        """The CLDF folder, downloaded and made if it is not there yet."""
        if not self.cldf_specs().metadata_path.exists():
            if not self.raw_dir.is_dir():
                self.download()
            self.makecldf()
        return Path(self.cldf_dir)

    # cldfbench's own wrappers empty the folder first, and would leave it so after a failure.
    def _cmd_download(self, args: argparse.Namespace) -> None:
        _exit_on_error(self.download)
        args.log.info("The raw data is in %s", self.raw_dir)

    def _cmd_makecldf(self, args: argparse.Namespace) -> None:
        _exit_on_error(self.makecldf)
        args.log.info("The CLDF dataset is in %s", self.cldf_dir)


def _exit_on_error(step: Callable[[], None]) -> None:
    try:
        step()
    except InputError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
