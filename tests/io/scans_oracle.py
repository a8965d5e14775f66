"""`write FOLDER` makes microscope and NIfTI files, each with its array in NAME.npy.

`read FILE ...` prints what tifffile and NiBabel find in files.
"""

import sys
from pathlib import Path

import nibabel
import numpy as np
import tifffile

STACK = np.arange(2 * 3 * 4 * 5 * 6, dtype="uint16").reshape(2, 3, 4, 5, 6)
AFFINE = np.array([[0, 0.8, 0, 10], [-0.5, 0, 0, 20], [0, 0, 2, -30], [0, 0, 0, 1]])
OME = """<?xml version="1.0"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">
<Image ID="Image:0"><Pixels DimensionOrder="XYCZT" SizeX="6" SizeY="5" SizeC="{}" SizeZ="1"
SizeT="1">{}</Pixels></Image></OME>"""
PLANE = '<TiffData FirstC="{0}" IFD="0"><UUID FileName="c{0}.ome.tif">{0}</UUID></TiffData>'


def expect(path, array, channels=0):
    np.save(f"{path}.npy", np.ascontiguousarray(array, array.dtype.newbyteorder("=")))
    print(path.name, channels)


def write_tiffs(folder):
    def tiff(name, array, expected, channels=0, **options):
        tifffile.imwrite(folder / name, array, **{"photometric": "minisblack", **options})
        expect(folder / name, expected, channels)

    last = np.moveaxis(STACK, 2, -1)
    imagej = dict(imagej=True, resolution=(1 / 0.325, 4), metadata=dict(
        axes="TZCYX", spacing=2000, unit="micron", zunit="nm", finterval=50, tunit="ms",
        xorigin=-10))
    tiff("imagej.tif", STACK, last, 4, **imagej)
    tiff("imagej-long.tif", STACK, last, 4, truncate=True, **imagej)
    tiff("shaped.tif", STACK, STACK)
    tiff("truncated.tif", STACK, STACK, truncate=True)
    tiff("named.tif", STACK, STACK.transpose(2, 1, 3, 4, 0), 2, metadata=dict(axes="CZTYX"))
    plane = STACK[0, 0, 0]
    tiff("signed.tif", plane + 32760, np.int16(plane) - 8, metadata=None,
         description="ImageJ=1.53t\ncf=0\nc0=-32768.0\nc1=1.0")
    tiff("one.ome.tif", STACK, STACK.transpose(2, 1, 3, 4, 0), 2, tile=(16, 16), metadata=dict(
        axes="CZTYX", PhysicalSizeX=0.25, PhysicalSizeY=0.5, PhysicalSizeZ=3,
        PhysicalSizeZUnit="mm", TimeIncrement=1.5, Channel=dict(Name=["DAPI", "GFP"])))
    for channel in 1, 0:
        tiff(f"c{channel}.ome.tif", STACK[0, 0, channel], last[0, 0, ..., :2], 2, metadata=None,
             description=OME.format(2, PLANE.format(0) + PLANE.format(1)))
    tifffile.imwrite(folder / "short.ome.tif", plane, metadata=None,
                     description=OME.format(2000000000, "<TiffData/>"))
    tifffile.imwrite(folder / "alone.ome.tif", plane, metadata=None,
                     description=OME.format(3, "".join(map(PLANE.format, range(3)))))
    with tifffile.TiffWriter(folder / "wells.ome.tif") as wells:
        for index, name in enumerate(["A1", "B2"]):
            wells.write(STACK[index, 0], photometric="minisblack",
                        metadata=dict(axes="ZYX", Name=name))


def write_tracks(folder):
    def ome(name, axes, planes, **pixels):
        tifffile.imwrite(folder / f"{name}.ome.tif", STACK[0, 0], photometric="minisblack",
                         metadata=dict(axes=axes, PhysicalSizeX=0.25, PhysicalSizeY=0.5,
                                       Plane=planes, **pixels))

    def stage(heights):
        return {f"Position{axis}{key}": value
                for axis, places in zip("ZYX", [heights, 4 * [6], 4 * [5]])
                for key, value in [("", places), ("Unit", 4 * ["\u00b5m"])]}

    ome("rising", "ZYX", stage([1, 3, 5, 7]))
    ome("falling", "ZYX", stage([7, 5, 3, 1]))
    ome("still", "ZYX", stage([1, 1, 1, 1]), PhysicalSizeZ=2)
    ome("unitless", "ZYX", dict(PositionZ=[0, 2, 4, 6]))
    ome("uneven", "ZYX", dict(PositionZ=[0, 2, 9, 11]), PhysicalSizeZ=2)
    ome("timed", "TYX", dict(DeltaT=[100, 610, 1095, 1600], DeltaTUnit=4 * ["ms"]))
    ome("slow", "TYX", dict(DeltaT=[0, 3, 6, 9]), TimeIncrement=2)
    ome("paused", "TYX", dict(DeltaT=[0, 2, 60, 62]), TimeIncrement=2)


def write_slanted(folder):
    sheared = AFFINE.copy()
    sheared[1, 2] = 1
    turn = nibabel.affines.from_matvec(nibabel.eulerangles.euler2mat(0.3, 0.7, 1.1))
    for name, affine in [("sheared", sheared), ("oblique", turn @ AFFINE)]:
        nibabel.Nifti1Image(STACK[0, 0].T, affine).to_filename(folder / f"{name}.nii")


def write_niftis(folder):
    volume = STACK[0].T.astype("int16")
    for name, kind, order in [("one.nii", nibabel.Nifti1Image, "<"),
                              ("big.nii.gz", nibabel.Nifti1Image, ">"),
                              ("two.nii", nibabel.Nifti2Image, ">"),
                              ("pair.hdr", nibabel.Nifti1Pair, "<")]:
        image = kind(volume, AFFINE, kind.header_class(endianness=order), dtype="int16")
        image.header.set_xyzt_units("mm", "msec")
        image.header["pixdim"][4] = 2500
        image.to_filename(folder / name)
        expect(folder / name, volume.T)
    nibabel.Nifti1Image(volume / 7, AFFINE, dtype="int16").to_filename(folder / "scaled.nii")
    expect(folder / "scaled.nii", np.float32(nibabel.load(folder / "scaled.nii").get_fdata().T))


def describe(path):
    if ".nii" in path:
        image = nibabel.load(path)
        affines = [image.get_sform(), image.get_qform()]
        return [*image.shape, image.get_fdata()[1, 0, 2], *image.header.get_xyzt_units(),
                *(f"{step:g}" for step in image.header.get_zooms()),
                all(np.allclose(affine, AFFINE, atol=1e-6) for affine in affines)]
    with tifffile.TiffFile(path) as tiff:
        series = tiff.series[0]
        found = [series.axes, *series.shape, series.asarray()[1, 2, 1, 0, 3]]
        if tiff.is_ome:
            pixels = tifffile.xml2dict(tiff.ome_metadata)["OME"]["Image"]["Pixels"]
            return [*found, *(pixels[f"PhysicalSize{axis}"] for axis in "ZYX"),
                    pixels["PhysicalSizeXUnit"] == "\u00b5m", pixels["TimeIncrement"],
                    *(channel["Name"] for channel in pixels["Channel"])]
        notes = tiff.imagej_metadata
        steps = [f"{1 / density:.6g}" for density in tiff.pages[0].resolution[::-1]]
        return [*found, notes["spacing"], *steps, notes["unit"], notes["finterval"]]


if sys.argv[1] == "write":
    write_tiffs(Path(sys.argv[2]))
    write_niftis(Path(sys.argv[2]))
    write_tracks(Path(sys.argv[2]))
    write_slanted(Path(sys.argv[2]))
else:
    for name in sys.argv[2:]:
        print(*describe(name))
