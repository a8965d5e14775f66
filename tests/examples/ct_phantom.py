"""Writes a noisy CT of a ball of bone, 15 mm in radius, with a scout and in no order."""

import sys
from pathlib import Path

import numpy as np
from pydicom import uid
from pydicom.dataset import FileDataset, FileMetaDataset

RANDOM = np.random.default_rng(1)
z, y, x = np.ogrid[-20:20:1.25, -24:24:0.75, -24:24:0.75]
ct = np.where(z**2 + y**2 + x**2 < 15**2, 900, 40) + RANDOM.normal(0, 90, (32, 64, 64))


def write(name, values, height, orientation):
    data = FileDataset(name, {}, file_meta=FileMetaDataset(), preamble=bytes(128))
    data.file_meta.TransferSyntaxUID = uid.ImplicitVRLittleEndian
    data.update(dict(
        Modality="CT", SeriesInstanceUID="1.2.3", ImagePositionPatient=[-24, -24, height],
        ImageOrientationPatient=orientation, PixelSpacing=[0.75, 0.75], Rows=64, Columns=64,
        BitsAllocated=16, PixelRepresentation=0, RescaleSlope=1, RescaleIntercept=-1024,
        PixelData=np.uint16(values + 1024).tobytes()))
    data.save_as(Path(sys.argv[1]) / name)


write("A", ct[0], 0, [1, 0, 0, 0, 0, -1])
for number, index in enumerate(RANDOM.permutation(32)):
    write(f"IM{number}", ct[index], z.flat[index], [1, 0, 0, 0, 1, 0])
