"""Where an MMAX2 project keeps the files of a document."""

from __future__ import annotations

import glob
from dataclasses import dataclass
from pathlib import Path

from spanbridge.errors import InputError, located

_ENTITIES = "_entity_level.xml"
_ENDINGS = (_ENTITIES, "_coref_level.xml", "_sentence_level.xml", "_words.xml", ".mmax")
_SUBFOLDERS = ("markables", "basedata")


def find_documents(folder: Path) -> list[Path]:
    """One path for each document of the project in `folder`; none if it is no project."""
    folders = [folder, *_subfolders(folder, ("markables",))]
    levels = [path for each in folders for path in each.glob(f"[!.]*{_ENTITIES}")]
    # A project of another scheme is listed too, so that reading it says what is missing.
    return sorted(levels or folder.glob("[!.]*.mmax"))


@dataclass(frozen=True, slots=True)
class DocumentFiles:
    name: str
    folders: tuple[Path, ...]

    @classmethod
    def around(cls, path: Path) -> DocumentFiles:
        """The document that `path`, any one of its files, belongs to."""
        ending = next((each for each in _ENDINGS if path.name.endswith(each)), None)
        if ending is None:
            message = f"is not named as MMAX2 files are; give NAME{_ENTITIES} or its folder"
            raise InputError(located(path, None, message))
        if not path.is_file():
            raise InputError(located(path, None, "no such file; check the path"))
        parent = path.parent if path.parent.name else path.parent.absolute()
        root = parent.parent if parent.name.lower() in _SUBFOLDERS else parent
        return cls(path.name.removesuffix(ending), (parent, root, *_subfolders(root, _SUBFOLDERS)))

    def find(self, ending: str) -> Path | None:
        paths = (folder / f"{self.name}{ending}" for folder in self.folders)
        return next((path for path in paths if path.is_file()), None)

    def ontonotes(self) -> Path | None:
        """The document's CoNLL-2012 file; one with gold columns if there is a choice."""
        pattern = f"{glob.escape(self.name)}.*conll"
        paths = [path for folder in self.folders for path in sorted(folder.glob(pattern))]
        return min(paths, key=lambda path: "gold" not in path.suffix, default=None)


def _subfolders(folder: Path, names: tuple[str, ...]) -> list[Path]:
    return sorted(path for path in folder.glob("*/") if path.name.lower() in names)
