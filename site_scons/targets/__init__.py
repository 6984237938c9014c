"""Every target, by name. Each module of this package that defines TARGETS adds its own."""

import importlib
import pkgutil

from .model import Model, Target

TARGETS: dict[str, Target] = {
    target.name: target
    for module in pkgutil.iter_modules(__path__)
    for target in getattr(importlib.import_module(f"{__name__}.{module.name}"), "TARGETS", ())
}
MODELS: dict[str, Model] = {target.model.name: target.model for target in TARGETS.values()}
DEFAULT = "cortex-m3"
