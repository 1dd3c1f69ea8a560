"""What is too long or too odd for Windows's command lines and folders, built by ninja."""

import json
import os

TEXT = 'S="a b\\\\ \\"c\\" %PATH% ^&|<> é"'


def test_defines_stay_text_on_command_lines_and_in_response_files(machine, drives):
    drives[0].write({"src/k.cu": "", "src/h.cpp": ""})
    for defines in [TEXT], [TEXT, *(f"LONG{index}={'x' * 99}" for index in range(400))]:
        drives[0].write({"hipify.toml": f"[build]\ndefines = {json.dumps(defines)}"})
        machine.run("hipify-rs", "build", "src", "-o", "out", cwd=drives[0].names[1])
        given = [[arg[2:] for arg in args if arg.startswith(("-DS", "-DLONG"))] for args in machine.records()]
        assert given == [defines] * 2


def test_a_link_of_over_32767_characters(machine, drives):
    objects = [f"objects/{'long name ' * 12}{index}.obj" for index in range(270)]
    drives[0].write(dict.fromkeys(objects, "x") | {"k.cu": "", "objects.txt": "\n".join(f'"{it}"' for it in objects)})
    args = ["build", "k.cu", "-o", "out", "--link", "k", "--", "-optf", "objects.txt"]
    machine.run("hipify-rs", *args, cwd=drives[0].names[1])
    assert len(" ".join(machine.records()[-1])) > 32767
    assert (drives[0].real / "out/k.exe").read_text().endswith("x" * 270)


def test_a_build_in_a_folder_of_over_260_characters(machine, drives):
    deep = "\\".join(["a folder with a long name"] * 10)
    whole = f"\\\\?\\{drives[0].real}\\{deep}"
    os.makedirs(whole + "\\src")
    with open(whole + "\\src\\k.cu", "w") as source:
        source.write("cudaStream_t s;\n")
    machine.run("hipify-rs", "build", f"{deep}\\src", "-o", f"{deep}\\out", "--link", "k.dll", cwd=drives[0].names[1])
    with open(whole + "\\out\\k.dll") as linked:
        assert "hipStream_t s;" in linked.read()
