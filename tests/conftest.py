from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory, pytestconfig):
    """Tests never touch the user's cache. Plans last for one run, and prepared models from run to run."""
    folder = tmp_path_factory.mktemp("cache")
    if hasattr(pytestconfig, "cache"):
        (folder / "models").symlink_to(pytestconfig.cache.mkdir("models"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROWTELL_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="session")
def public_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public data in ../shared/data, which is not part of the repository")
    return folder
