"""The Python kit for a lab's generator and checker. It needs only the standard library.

It follows the C++ kit beside it: the same arguments, the same files, and from one seed the same
random numbers.
"""

from kit.checker import Checker
from kit.generator import Generator
from kit.params import fail
from kit.seeded import Random
from kit.tables import Table

__all__ = ["Checker", "Generator", "Random", "Table", "fail"]
