"""Checks the machine code of x86-64 objects or of a library that has its symbols.

Stages must pass their registers on in registers, with a jump. And AVX instructions may only be in
functions of an instruction set's own namespace, which a lesser processor never runs.

Usage: python check_stages.py FILE...
"""

import re
import subprocess
import sys

# Names stay mangled, since objdump cannot read those of Clang's stages.
IS_STAGE = re.compile(r"^_ZN5tblob4core\w+?9run_(stage|moves)")
# These stages do so little that they have no use for the stack.
IS_PLAIN = re.compile(r"9run_stage.*(9PairStage|11BranchStage|7OpStage.*(5AddOp|6LessOp)Ef)")
IS_WIDE = re.compile(r"5tblob4core\d+avx|3hwy\d+N_AVX")
JUMP = re.compile(r"\bjmp +\*|\bj\w+ .*(\n.*R_X86_64_PLT32.*|9run_(stage|moves)\w*>)")


def functions(files):
    command = ["objdump", "--disassemble", "--reloc", "--no-show-raw-insn", *files]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return re.findall(r"^[0-9a-f]+ <(.*)>:\n((?:.+\n)*)", listing, re.MULTILINE)


def faults_of(name, code):
    if not IS_WIDE.search(name) and re.search(r"\tv\w+ .*%[xyz]mm", code):
        yield "has AVX instructions"
    if not IS_STAGE.search(name) or ".cold" in name:
        return
    if IS_PLAIN.search(name) and re.search(r"%[xyz]mm.*\(%rsp|\(%rsp.*%[xyz]mm|\bcall", code):
        yield "passes vectors on the stack"
    # These two return to the driver.
    if not re.search("Pause|StoreTree", name) and not JUMP.search(code):
        yield "does not jump to the next stage"


def main():
    found = functions(sys.argv[1:])
    faults = [f"{name[:200]} {fault}" for name, code in found for fault in faults_of(name, code)]
    stages = sum(bool(IS_STAGE.search(name) and IS_WIDE.search(name)) for name, _ in found)
    print(*faults[:20], f"{len(faults)} faults in {stages} stages of wide vectors", sep="\n")
    sys.exit(bool(faults) or not any(IS_PLAIN.search(name) for name, _ in found))


if __name__ == "__main__":
    main()
