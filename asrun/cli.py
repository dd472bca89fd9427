"""The `asrun` command. Exits with 0 if all is well, 1 on a problem, 2 on a usage error."""

import argparse
import io
import os
import signal
import sys
from datetime import date
from functools import partial
from pathlib import Path

from asrun import __version__

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("asrun", description="Keep a book's results true to its code.")
    parser.add_argument("--version", action="version", version=f"asrun {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, about: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=about, description=about.capitalize() + ".")

    check = command("check", "run everything afresh and report every problem")
    accept = command("accept", "record results, and raise the versions of sections that changed")
    accept.add_argument("sections", nargs="*", metavar="SECTION", help="IDs (default: all)")
    accept.add_argument(
        "--translations", action="store_true", help="mark unedited translations as up to date too"
    )
    adopt = command("adopt", "run a site's plain listings, and report typed outputs that differ")
    adopt.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help="pages or folders (default: all)"
    )
    adopt.add_argument("--write", action="store_true", help="turn the listings that run into cells")
    for on_a_book in (check, accept, adopt):
        on_a_book.add_argument(
            "-f", "--config-file", default="mkdocs.yml", metavar="FILE", help="default: mkdocs.yml"
        )
    command("new", "write a small working book").add_argument("folder", type=Path)
    return parser


def _leave(number: int, _: object) -> None:
    """Ends by an exception, which removes the temporary site on its way out."""
    for ending in _ENDINGS:  # A second signal must not cut that short.
        signal.signal(ending, lambda *_: None)
    sys.exit(128 + number)


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe may not take the text that is quoted.
        sys.stdout.reconfigure(errors="backslashreplace")
    for ending in _ENDINGS:
        if signal.getsignal(ending) != signal.SIG_IGN:  # As under nohup.
            signal.signal(ending, _leave)
    parser = _parser()
    args = parser.parse_args()
    try:
        return _run(parser, args)
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        print(f"asrun {args.command}: {error}", file=sys.stderr)
        return 1


def _run(parser: argparse.ArgumentParser, args: argparse.Namespace) -> int:
    # Imported late, so that --help answers at once.
    from asrun import new
    from asrun.mkdocs.fresh import CannotBuild, fresh_build, markdown_files
    from asrun.versions import accept, adopt, check

    if args.command == "new":
        return new.new(args.folder, date.today())
    if not os.path.isfile(args.config_file):
        parser.error(f"{args.config_file} not found: run this in the book's folder, or give -f")
    try:
        if args.command == "adopt":
            pages = _chosen(parser, markdown_files(args.config_file), args.paths)
            config, trial = (
                Path(os.path.abspath(args.config_file)),
                partial(fresh_build, args.config_file),
            )
            return adopt.adopt(config, pages, trial, args.write)
        with fresh_build(args.config_file) as built:
            if args.command == "check":
                return check.check(built)
            return accept.accept(built, args.sections, args.translations, date.today())
    except accept.UnknownSection as error:
        parser.error(str(error))
    except CannotBuild as error:
        print(error, file=sys.stderr)
        return 1


def _chosen(parser: argparse.ArgumentParser, pages: list[Path], paths: list[Path]) -> list[Path]:
    under = {
        path: [p for p in pages if p.resolve().is_relative_to(path.resolve())] for path in paths
    }
    for path in (path for path, found in under.items() if not found):
        parser.error(f"{path} holds no page of the site")
    return sorted(set().union(*under.values())) if paths else pages
