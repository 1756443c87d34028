# mypy: ignore-errors
"""A program that asks a build's `llvm-lit` how it would run a test: `probe.py LLVM_LIT TEST OUT`.

It uses the build's own copy of lit, of any version, since the configuration is written for that.
"""

import json
import os
import runpy
import sys
from pathlib import Path


def _is_the_builds(test: Path, config_map: dict[str, str]) -> bool:
    """`llvm-lit` maps each suite's configuration in the sources to the one that CMake wrote."""
    folders = {Path(os.path.realpath(source)).parent for source in config_map}
    return not folders.isdisjoint(test.resolve().parents)


def _described(config) -> dict[str, object]:
    return {
        "substitutions": [
            *config.substitutions,
            *getattr(config.test_format, "extra_substitutions", ()),
        ],
        "environment": config.environment,
        "features": sorted(config.available_features),
        "is_unsupported": bool(config.unsupported),
        "pipefail": config.pipefail,
        "recursion_limit": config.recursiveExpansionLimit,
    }


def main(llvm_lit: str, test: str, answer: str) -> None:
    script = runpy.run_path(llvm_lit, run_name="llvm_lit")
    if not _is_the_builds(Path(test), script.get("config_map", {})):
        return
    import lit.discovery
    import lit.main

    def describe(lit_config, _inputs) -> None:
        # The test itself may not be saved yet.
        suite, path = lit.discovery.getTestSuite(test, lit_config, {})
        config = lit.discovery.getLocalConfig(suite, path[:-1], lit_config, {})
        Path(answer).write_text(json.dumps(_described(config)), encoding="utf-8")
        sys.exit(0)

    # Only `main` knows how to set up its own version's `LitConfig`.
    lit.discovery.find_tests_for_inputs = describe
    sys.argv = [llvm_lit, test]
    lit.main.main({**script.get("builtin_parameters", {}), "config_map": script["config_map"]})


if __name__ == "__main__":
    main(*sys.argv[1:])
