"""scons [target=NAME] builds build/NAME/libunspool.a. `scons -h` lists the rest."""

import os
import sys

from SCons.Script import (
    ARGUMENTS,
    Default,
    Environment,
    Exit,
    Help,
    SConscript,
    SConsignFile,
    SetOption,
)

import library
from project import project
from targets import DEFAULT, MODELS, TARGETS

Help(
    f"""
scons [target=NAME]        build/NAME/libunspool.a
scons tool                 build/host/unspool
scons demo [target=NAME]   crash a small firmware under QEMU
scons test                 format, lint and all tests
scons exactness            the oracle over every compiler, libc and level
scons bench                every figure beside its peer's

Targets: {", ".join(TARGETS)}. The default is {DEFAULT}.
"""
)

name = ARGUMENTS.get("target", DEFAULT)
if name not in TARGETS:
    print(f"unknown target '{name}'; choose one of: {', '.join(TARGETS)}", file=sys.stderr)
    Exit(2)

SetOption("num_jobs", os.cpu_count() or 1)
SConsignFile("build/sconsign")
env = Environment(ENV=os.environ, tools=["gcc", "g++", "gas", "ar", "gnulink"])
if not ARGUMENTS.get("verbose"):
    for command in ("CC", "CXX", "ASPP", "AR", "LINK"):
        env[f"{command}COMSTR"] = "building $TARGET"
    env["RANLIBCOMSTR"] = "indexing $TARGET"

libraries = {each: library.device_library(env, target) for each, target in TARGETS.items()}
env.Alias("libraries", list(libraries.values()))
env.Alias("libcs", [library.installed_libc(env, target) for target in TARGETS.values()])
env.Alias("models", [library.host_library(env, model, True) for model in MODELS.values()])
Default(libraries[name])

project.env, project.target, project.libraries = env, TARGETS[name], libraries
for folder in ("tools", "examples", "tests"):
    SConscript(f"{folder}/SConscript")
