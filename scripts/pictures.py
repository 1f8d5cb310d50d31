#!/usr/bin/env python3
"""Take the pictures in docs/pictures from the real program.

Needs a Unix system, `cargo build --release`, the DejaVu Sans Mono font, and: pip install pillow pyte
"""

import fcntl
import os
import pty
import select
import struct
import subprocess
import tempfile
import termios
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parent.parent
CELL = (10, 19)
MARGIN = 10
RIGHT, DOWN, END, PAGE_DOWN, MARK = "\x1b[C", "\x1b[B", "\x1b[F", "\x1b[6~", "\x0b"
SLIP = ["--points", "0 2 6 10 17", "--method", "kmeans", "--centers", "3 10"]

# A name, the terminal's size, the arguments and the keys.
PICTURES = [
    ("step", (100, 26), ["step", "han-kamber", "--theme", "dark"], RIGHT * 6),
    (
        "check",
        (80, 19),
        ["check", *SLIP, "--theme", "dark"],
        f"\t\t1{DOWN}1{DOWN}1{DOWN}2{DOWN}2\t2.75\t13.5\t43.19{MARK}",
    ),
    ("quiz", (80, 24), ["step", "gate-2024-q42", "--theme", "dark"], "z"),
    ("present", (60, 18), ["step", "five-points", "--theme", "light"], "P" + PAGE_DOWN * 3),
    ("compare", (100, 26), ["step", "demo-chaining", "--theme", "light"], END + "c"),
]


def capture(size: tuple[int, int], arguments: list[str], keys: str) -> pyte.Screen:
    screen = pyte.Screen(*size)
    stream = pyte.ByteStream(screen)
    master, slave = pty.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
    with tempfile.TemporaryDirectory() as home:
        command = [str(ROOT / "target/release/cluster-tutor"), *arguments]
        environment = {"CLUSTER_TUTOR_HOME": home, "TERM": "xterm-256color"}
        child = subprocess.Popen(command, stdin=slave, stdout=slave, env=environment, start_new_session=True)
        for typed in ["", keys]:
            os.write(master, typed.encode())
            while select.select([master], [], [], 0.7)[0]:
                stream.feed(os.read(master, 1 << 16))
        child.kill()
        child.wait()
    return screen


def draw(screen: pyte.Screen) -> Image.Image:
    fonts = [ImageFont.truetype(name, 16) for name in ["DejaVuSansMono.ttf", "DejaVuSansMono-Bold.ttf"]]
    size = (screen.columns * CELL[0] + 2 * MARGIN, screen.lines * CELL[1] + 2 * MARGIN)
    image = Image.new("RGB", size, f"#{screen.buffer[0][0].bg}")
    pen = ImageDraw.Draw(image)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            ink, paper = (cell.bg, cell.fg) if cell.reverse else (cell.fg, cell.bg)
            x, y = MARGIN + column * CELL[0], MARGIN + row * CELL[1]
            pen.rectangle((x, y, x + CELL[0], y + CELL[1]), f"#{paper}")
            pen.text((x, y), cell.data, f"#{ink}", fonts[cell.bold])
    return image.quantize(64)


if __name__ == "__main__":
    for name, size, arguments, keys in PICTURES:
        draw(capture(size, arguments, keys)).save(ROOT / f"docs/pictures/{name}.png", optimize=True)
