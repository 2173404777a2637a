"""The MSVC branch of csrc/cpu.c, compiled against a mock of its intrinsics."""

import platform
import shutil
import subprocess

import pytest

from tests.helpers import ROOT

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("cc"), reason="needs cc on x86-64"
)

MOCK_INTRINSICS = """
static unsigned long long max_leaf, leaf1_ecx, leaf7_ebx, xcr0, extended_ecx;

static void __cpuidex(int *registers, int leaf, int subleaf) {
    registers[0] = leaf == 0 ? max_leaf : 0x80000008;
    registers[1] = leaf == 7 ? leaf7_ebx : 0;
    registers[2] = leaf == 1 ? leaf1_ecx : extended_ecx;
    registers[3] = 0;
}

static unsigned long long _xgetbv(unsigned index) {
    if (!(leaf1_ecx >> 27 & 1)) abort();
    return xcr0;
}
"""
PROGRAM = """
#include <stdio.h>
#include <stdlib.h>
#include "internal.h"
#define _MSC_VER 1940
#include "cpu.c"

int main(int argc, char **argv) {
    max_leaf = atoll(argv[1]);
    leaf1_ecx = atoll(argv[2]);
    leaf7_ebx = atoll(argv[3]);
    xcr0 = atoll(argv[4]);
    extended_ecx = atoll(argv[5]);
    printf("%d %d", pe_has_path(PE_AVX2), pe_has_path(PE_AVX512));
}
"""
ALL_BITS = (1 << 32) - 1
FULL_SUPPORT = {
    "max_leaf": 7,
    "leaf1_ecx": ALL_BITS,
    "leaf7_ebx": ALL_BITS,
    "xcr0": 0xE7,
    "extended_ecx": ALL_BITS,
}
FMA, MOVBE, OSXSAVE, AVX = (1 << index for index in (12, 22, 27, 28))
AVX2, BMI2, AVX512F, AVX512DQ, AVX512BW, AVX512VL = (1 << index for index in (5, 8, 16, 17, 30, 31))
LZCNT = 1 << 5


@pytest.fixture(scope="module")
def executable(tmp_path_factory):
    directory = tmp_path_factory.mktemp("cpu")
    (directory / "intrin.h").write_text(MOCK_INTRINSICS)
    (directory / "main.c").write_text(PROGRAM)
    command = ["cc", "-O1", "-I.", f"-I{ROOT / 'csrc'}", "main.c", "-o", "main"]
    subprocess.run(command, cwd=directory, check=True)
    return directory / "main"


@pytest.mark.parametrize(
    ("changes", "expected_output"),
    [
        ({}, "1 1"),
        ({"max_leaf": 6}, "0 0"),
        *[({"leaf1_ecx": ALL_BITS ^ bit}, "0 0") for bit in (FMA, MOVBE, OSXSAVE, AVX)],
        *[({"leaf7_ebx": ALL_BITS ^ bit}, "0 0") for bit in (AVX2, BMI2)],
        *[
            ({"leaf7_ebx": ALL_BITS ^ bit}, "1 0")
            for bit in (AVX512F, AVX512DQ, AVX512BW, AVX512VL)
        ],
        ({"extended_ecx": ALL_BITS ^ LZCNT}, "0 0"),
        ({"xcr0": 0x07}, "1 0"),
        ({"xcr0": 0x03}, "0 0"),
    ],
)
def test_vector_path_needs_every_feature(executable, changes, expected_output):
    arguments = map(str, (FULL_SUPPORT | changes).values())
    assert subprocess.check_output([executable, *arguments], text=True) == expected_output
