"""Imports inside functions and under TYPE_CHECKING count like any other."""

from graphlib import TopologicalSorter

import grimp
import pytest

PACKAGES = ("levels", "escape_env", "conformal", "agents", "escape_eval")


@pytest.fixture(scope="module")
def imports():
    graph = grimp.build_graph(*PACKAGES, include_external_packages=True, cache_dir=None)
    return {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}


def test_there_is_no_import_cycle(imports):
    assert "escape_eval.tuning.loop" in imports["escape_eval.tuning.launch"], "inside a function"
    # A cycle raises an error that lists it.
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_the_product_uses_no_mocks(imports):
    assert [module for module, used in imports.items() if "unittest" in used] == []
