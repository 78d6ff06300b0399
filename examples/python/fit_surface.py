"""Finds a material from the light that it reflects, with torch.optim: fit_surface.py [cpu|cuda]"""

import sys
from pathlib import Path
from typing import Any

import patois
import torch  # type: ignore[import-not-found, unused-ignore]

device = sys.argv[1] if len(sys.argv) > 1 else "cpu"
model = patois.load(Path(__file__).with_name("surface.slang"), device=device)


def directions(*shape: int) -> Any:
    found = torch.randn(*shape, 3, device=device)
    found[..., 2] = found[..., 2].abs() + 0.2
    return found / found.norm(dim=-1, keepdim=True)


# Each light is seen from each eye, so the arguments broadcast to 128 by 128 threads.
torch.manual_seed(0)
lights, eyes = directions(128, 1), directions(128)
measured = model.shade({"albedo": [0.7, 0.3, 0.1], "roughness": 0.45, "specular": 0.2}, lights, eyes)

start = {"albedo": [0.5, 0.5, 0.5], "roughness": 0.7, "specular": 0.5}
material = {name: torch.tensor(value, device=device, requires_grad=True) for name, value in start.items()}
optimizer = torch.optim.Adam(material.values(), lr=0.02)
for _ in range(400):
    optimizer.zero_grad()
    loss = (model.shade(material, lights, eyes) - measured).square().mean()
    loss.backward()
    optimizer.step()

for name, value in material.items():
    print(name, *(f"{number:.2f}" for number in value.reshape(-1).tolist()))
