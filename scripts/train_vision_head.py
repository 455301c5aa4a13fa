#!/usr/bin/env python3
"""Trains the linear head of tussock.vision on directories with images/ and masks/. It needs tussock[vision].

With --hold-out it trains without a third of each directory, and links those images under the given directory, for
scoring.
"""

import argparse
import math
from pathlib import Path

import numpy as np
import PIL.Image
import torch
from tussock.vision import PatchEncoder

MASK_IDS = {"asphalt": 1, "cobblestones": 2, "grass": 3, "gravel": 4, "dirt": 5, "water": 7, "snow": 8, "sand": 9}
MIN_PATCH_PURITY = 0.7
MAX_PATCHES_PER_REGION = 40
STEP_COUNT, BATCH_SIZE = 1200, 128


def is_held_out(index: int, image_count: int) -> bool:
    """Selects two of six consecutive blocks, because neighbouring images are often nearly equal."""
    return index * 6 // image_count % 3 == 1


def sample_patches(features: torch.Tensor, mask_path: Path) -> list[tuple[torch.Tensor, int, float]]:
    """Returns, for each class in the image, the features of some of its patches, the class and each patch's weight."""
    mask = torch.tensor(np.array(PIL.Image.open(mask_path)))
    indicators = torch.stack([mask == mask_id for mask_id in MASK_IDS.values()]).float()
    fractions = torch.nn.functional.adaptive_avg_pool2d(indicators, (features.shape[0], features.shape[1]))
    regions = []
    for class_index, fraction in enumerate(fractions):
        patches = features[fraction > MIN_PATCH_PURITY]
        if patch_count := len(patches):
            selected = patches[torch.randperm(patch_count)[:MAX_PATCHES_PER_REGION]]
            # A large region counts more than a small one, but less than in proportion.
            regions.append((selected, class_index, math.sqrt(patch_count) / len(selected)))
    return regions


def fit_head(regions: list[tuple[torch.Tensor, int, float]]) -> torch.nn.Linear:
    """Gives each class the same total weight. The dropout and the weight decay are strong, since images are few."""
    features = torch.cat([patches for patches, _, _ in regions])
    labels = torch.tensor([class_index for patches, class_index, _ in regions for _ in patches])
    weights = torch.tensor([weight for patches, _, weight in regions for _ in patches])
    weights /= torch.bincount(labels, weights)[labels]
    head = torch.nn.Linear(features.shape[1], len(MASK_IDS))
    optimizer = torch.optim.AdamW(head.parameters(), lr=2e-3, weight_decay=20)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, STEP_COUNT)
    for batch in torch.multinomial(weights, STEP_COUNT * BATCH_SIZE, replacement=True).split(BATCH_SIZE):
        optimizer.zero_grad()
        logits = head(torch.nn.functional.dropout(features[batch], 0.5))
        torch.nn.functional.cross_entropy(logits, labels[batch], label_smoothing=0.02).backward()
        optimizer.step()
        schedule.step()
    return head


def link_file(path: Path, directory: Path) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    (directory / path.name).symlink_to(path.resolve())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sequences", nargs="+", type=Path)
    parser.add_argument("--out", required=True, type=Path)
    parser.add_argument("--hold-out", metavar="DIR", type=Path)
    options = parser.parse_args()
    torch.manual_seed(0)
    encoder = PatchEncoder(device="cpu")
    regions = []
    for sequence in options.sequences:
        image_paths = sorted((sequence / "images").iterdir())
        print(f"{sequence}: {len(image_paths)} images", flush=True)
        for index, image_path in enumerate(image_paths):
            mask_path = sequence / "masks" / f"{image_path.stem}.png"
            if options.hold_out and is_held_out(index, len(image_paths)):
                for path in (image_path, mask_path):
                    link_file(path, options.hold_out / sequence.parent.name / sequence.name / path.parent.name)
                continue
            features = encoder.encode_image(np.asarray(PIL.Image.open(image_path).convert("RGB")))
            regions += sample_patches(features, mask_path)
    head = fit_head(regions)
    np.savez(options.out, classes=list(MASK_IDS), weights=head.weight.detach(), biases=head.bias.detach())


if __name__ == "__main__":
    main()
