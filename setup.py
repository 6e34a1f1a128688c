from setuptools import find_packages, setup

# setup.cfg, which has everything else, can search only one folder for packages.
setup(packages=find_packages("src") + find_packages(include=["cldfbench_datasets*"]))
