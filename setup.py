"""Find the subpackages. pyproject.toml cannot express their prefix, and has all other settings."""

from setuptools import find_packages, setup

setup(packages=["polysemy", *(f"polysemy.{name}" for name in find_packages())])
