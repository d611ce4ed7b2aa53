from tests.local.conftest import tiny  # noqa: F401
