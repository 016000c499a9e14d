import pytest

from eidos import BadInput
from eidos.config.settings import Config
from eidos.sources.memory.settings import DEFAULT_MODEL, memory_settings


def test_the_defaults_are_the_count_from_100_ratings_with_no_model():
    assert memory_settings(Config()) == ("count", 0.01, 100, 365, "")


def test_a_project_can_choose_the_method_and_not_the_model():
    settings = memory_settings(Config(project={"memory": {"Method": "Bayesian", "embeddings": "someone/model"}}))
    assert (settings.method, settings.embeddings) == ("bayesian", "")


@pytest.mark.parametrize(("value", "model"), [(True, DEFAULT_MODEL), (False, ""), ("~/models/Mini", "~/models/Mini")])
def test_the_user_chooses_a_model_and_the_environment_overrides_it(monkeypatch, value, model):
    config = Config({"memory": {"embeddings": value}})
    assert memory_settings(config).embeddings == model
    monkeypatch.setenv("EIDOS_EMBEDDINGS", "off")
    assert memory_settings(config).embeddings == ""


@pytest.mark.parametrize("section", [{"method": "magic"}, {"learning_rate": 2}, {"threshold": 0}, {"treshold": 5}])
def test_a_wrong_setting_is_named(section):
    with pytest.raises(BadInput, match=f"memory.{next(iter(section))}"):
        memory_settings(Config({"memory": section}))
