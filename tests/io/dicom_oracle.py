"""Writes DICOM files into a folder, each with the array that it should decode to in NAME.npy."""

import io
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from pydicom import uid
from pydicom.dataset import Dataset, FileDataset, FileMetaDataset
from pydicom.encaps import encapsulate

FOLDER = Path(sys.argv[1])
RANDOM = np.random.default_rng(1)
SYNTAXES = {"implicit": uid.ImplicitVRLittleEndian, "explicit": uid.ExplicitVRLittleEndian}


def noise(dtype, *shape):
    limits = np.iinfo(dtype)
    return RANDOM.integers(limits.min, limits.max, shape, dtype, endpoint=True)


def item(data=None, /, **attributes):
    data = Dataset() if data is None else data
    for keyword, value in attributes.items():
        if value is not None:
            setattr(data, keyword, value)
    return data


def leave_lengths_undefined(data):
    for element in data:
        if element.VR == "SQ":
            element.is_undefined_length = True
            for inner in element.value:
                inner.is_undefined_length_sequence_item = True
                leave_lengths_undefined(inner)


def write(name, syntax, cells, undefined=False, bare=False, **attributes):
    meta = item(FileMetaDataset(), TransferSyntaxUID=syntax,
                MediaStorageSOPClassUID=uid.CTImageStorage, MediaStorageSOPInstanceUID="1.2.3")
    data = FileDataset(name, {}, file_meta=FileMetaDataset() if bare else meta,
                       preamble=None if bare else b"II*".ljust(128, b"\0"))
    data.is_little_endian = syntax != uid.ExplicitVRBigEndian
    data.is_implicit_VR = syntax == uid.ImplicitVRLittleEndian
    bits = 8 * cells.itemsize
    item(data, **{
        "SOPClassUID": uid.CTImageStorage, "SOPInstanceUID": "1.2.3", "Rows": 5, "Columns": 7,
        "SamplesPerPixel": 1, "PhotometricInterpretation": "MONOCHROME2", "BitsAllocated": bits,
        "BitsStored": bits, "HighBit": bits - 1,
        "PixelRepresentation": int(cells.dtype.kind == "i"), "PixelData": cells.tobytes(),
        **attributes})
    if undefined:
        leave_lengths_undefined(data)
    data.save_as(FOLDER / name, write_like_original=bare)


def case(name, cells, expected=None, channels=0, **options):
    for prefix, syntax in SYNTAXES.items():
        write(f"{prefix}-{name}", syntax, cells, **options)
        np.save(FOLDER / f"{prefix}-{name}.npy", cells if expected is None else expected)
        print(f"{prefix}-{name}", channels)


def rescale(slope, intercept):
    return item(PixelValueTransformationSequence=[
        item(RescaleSlope=slope, RescaleIntercept=intercept)])


for dtype in ["uint8", "int8", "uint16", "int16", "uint32", "int32"]:
    case(dtype, noise(dtype, 5, 7))

cells, frames = noise("uint16", 5, 7), noise("int16", 3, 5, 7)
signed = cells.view("int16")
case("bare", cells, bare=True)
case("frames", frames, NumberOfFrames=3)
case("low-12-bits", cells, cells & 4095, BitsStored=12, HighBit=11)
case("high-12-bits", cells, cells >> 4, BitsStored=12, HighBit=15)
case("signed-12-bits", signed, signed << 4 >> 4, BitsStored=12, HighBit=11)
case("white-zero", cells, np.float32((cells & 4095) - 1024.0), BitsStored=12, HighBit=11,
     PhotometricInterpretation="MONOCHROME1", RescaleSlope="1", RescaleIntercept="-1024")
table = item(LUTDescriptor=[4, 1, 16])
table.add_new("LUTData", "US", [7, 100, 400, 900])
table["LUTDescriptor"].VR = "US"
case("table", cells % 7, np.uint16([7, 7, 100, 400, 900, 900, 900])[cells % 7],
     ModalityLUTSequence=[table])
case("plain-slope", cells, RescaleSlope="1", RescaleIntercept="0")
case("slope", signed, np.float32(signed * 0.1 - 1024), RescaleSlope="+1e-1",
     RescaleIntercept="-1024")
wide = noise("uint32", 5, 7)
case("slope-32", wide, wide * 3.0, RescaleSlope="3", RescaleIntercept="0")
case("dose", wide, wide * 1e-6, DoseGridScaling="1e-6")
reals = np.float32(cells / 7)
case("real", reals, FloatPixelData=reals.tobytes(), PixelData=None)
bits = noise("uint8", 3, 5, 7) & 1
case("bits", np.packbits(bits, bitorder="little"), bits == 1, NumberOfFrames=3, BitsAllocated=1,
     BitsStored=1, HighBit=0)

colour = noise("uint8", 2, 5, 7, 3)
rgb = dict(SamplesPerPixel=3, PhotometricInterpretation="RGB")
case("rgb", colour[0], None, 3, PlanarConfiguration=0, **rgb)
case("planes", np.moveaxis(colour, 3, 1), colour, 3, PlanarConfiguration=1, NumberOfFrames=2, **rgb)

for lengths, undefined in [("defined", False), ("undefined", True)]:
    icon = item(Rows=1, Columns=2, BitsAllocated=8, PixelData=b"\1\2", RescaleSlope="9")
    nested = [item(PurposeOfReferenceCodeSequence=[item(CodeValue="1"), item()]), item()]
    case(f"icon-{lengths}", cells, undefined=undefined, ReferencedImageSequence=nested,
         ReferencedStudySequence=[], IconImageSequence=[icon])
    case(f"shared-slope-{lengths}", frames, np.float32(frames * 2.0 + 1), undefined=undefined,
         NumberOfFrames=3, SharedFunctionalGroupsSequence=[rescale(2, 1)])
    case(f"slopes-{lengths}", frames, np.float32([f * (i + 2.0) - i for i, f in enumerate(frames)]),
         undefined=undefined, NumberOfFrames=3,
         PerFrameFunctionalGroupsSequence=[rescale(i + 2, -i) for i in range(3)])

palette = noise("uint16", 3, 256)
case("palette", colour[0, ..., 0], np.uint8(palette.T[colour[0, ..., 0]] >> 8), 3,
     PhotometricInterpretation="PALETTE COLOR", **{
         f"{name}PaletteColorLookupTable{part}": value
         for name, entries in zip(["Red", "Green", "Blue"], palette)
         for part, value in [("Descriptor", [256, 0, 16]), ("Data", entries.tobytes())]})

heights = [5, 0, 2.5]
case("enhanced", frames, frames[np.argsort(heights)], NumberOfFrames=3,
     SharedFunctionalGroupsSequence=[item(
         PixelMeasuresSequence=[item(PixelSpacing=[0.5, 0.25])],
         PlaneOrientationSequence=[item(ImageOrientationPatient=[1, 0, 0, 0, 1, 0])])],
     PerFrameFunctionalGroupsSequence=[
         item(PlanePositionSequence=[item(ImagePositionPatient=[7, 8, z])]) for z in heights])

for name, syntax in [("jpeg", uid.JPEGBaseline8Bit), ("lossless", uid.JPEGLosslessSV1),
                     ("ls", uid.JPEGLSLossless), ("2000", uid.JPEG2000), ("mpeg", uid.MPEG2MPML)]:
    write(name, syntax, cells, PixelData=encapsulate([b"\0\0"]))
write("rle", uid.RLELossless, cells, PixelData=encapsulate([bytes(64)]), Rows=40000, Columns=40000)
stream = io.BytesIO()
Image.fromarray(noise("uint8", 64, 64)).save(stream, "JPEG")
write("cut-jpeg", uid.JPEGBaseline8Bit, colour, Rows=64, Columns=64,
      PixelData=encapsulate([stream.getvalue()[:-500] + b"\xff\xd9"]))
write("short-rle", uid.RLELossless, colour,
      PixelData=encapsulate([np.uint32([1, 64] + 14 * [0]).tobytes() + b"\xf0\1"]))
write("report", uid.ExplicitVRLittleEndian, cells, PixelData=None,
      SOPClassUID=uid.BasicTextSRStorage)
