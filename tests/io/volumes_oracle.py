"""`written FOLDER` makes scans of the formats that are only read; `packaged FOLDER` links to all
the images among the test data of pydicom and NiBabel.

Each prints names. NAME.npy has the values that those packages read, in Pinion's order of axes, and
NAME.grid.npy has their matrix from an index to z, y and x, with the origin as its last column.
"""

import gzip
import struct
import sys
import warnings
from pathlib import Path

import h5py
import nibabel
import numpy as np
import pydicom
from nibabel import ecat
from nibabel.externals.netcdf import netcdf_file
from pydicom.pixel_data_handlers import util

warnings.simplefilter("ignore")
from nibabel.nicom import dicomwrappers  # noqa: E402

FOLDER = Path(sys.argv[2])
DATA = Path(nibabel.__file__).parent / "tests" / "data"
RANDOM = np.random.default_rng(1)
TURN = nibabel.eulerangles.euler2mat(0.3, 0.7, 1.1)
AFFINE = nibabel.affines.from_matvec(TURN * [0.5, 0.8, 2], [10, 20, -30])
FROM_RAS = np.array([[0, 0, 1, 0], [0, -1, 0, 0], [-1, 0, 0, 0]])
FROM_LPS = np.abs(FROM_RAS)


def noise(dtype, *shape):
    if np.dtype(dtype).kind == "f":
        return RANDOM.normal(size=shape).astype(dtype)
    limits = np.iinfo(dtype)
    return RANDOM.integers(limits.min, limits.max, shape, endpoint=True).astype(dtype)


def expect(name, values, grid=None):
    np.save(FOLDER / f"{name}.npy", np.ascontiguousarray(values, "float64"))
    if grid is not None:
        np.save(FOLDER / f"{name}.grid.npy", grid)
    print(name)


def read_volume(path, **options):
    image = ecat.load(path) if path.suffix == ".v" else nibabel.load(path, **options)
    values = np.asanyarray(image.dataobj)
    if isinstance(image, nibabel.Cifti2Image):
        return values.T, None
    if isinstance(image, nibabel.Minc1Image):
        return values, FROM_RAS @ image.affine
    is_unplaced = isinstance(image, nibabel.Nifti1Pair) and not (
        image.header["sform_code"] or image.header["qform_code"])
    return (values.T[0] if values.shape[3:] == (1,) else values.T,
            None if is_unplaced else FROM_RAS @ image.affine[:, [2, 1, 0, 3]])


def agree(*names):
    for name in names:
        expect(name, *read_volume(FOLDER / names[0]))


def read_dicom(path):
    with nibabel.openers.ImageOpener(str(path)) as file:
        data = pydicom.dcmread(file, force=True)
    values = data.pixel_array
    if data.PhotometricInterpretation.startswith("YBR_FULL"):
        values = util.convert_color_space(values, "YBR_FULL", "RGB")
    values = util.apply_modality_lut(values, data) * float(data.get("DoseGridScaling", 1))
    try:
        scan = dicomwrappers.wrapper_from_data(data)
        grid = FROM_LPS @ scan.affine[:, [2, 0, 1, 3]]
        if scan.is_mosaic or scan.is_multiframe:
            values = np.moveaxis(scan.get_data(), 2, 0)
    except Exception:
        return values, None
    if not scan.is_mosaic and not scan.is_multiframe:
        return values, grid[:, 1:] if values.ndim == 2 and not path.name.startswith("rt") else None
    if scan.is_multiframe:
        # NiBabel takes the normal for the way that the frames go.
        last = scan.frames[-1].PlanePositionSequence[0].ImagePositionPatient
        grid[:, 0] = (np.float64(last[::-1]) - grid[:, 3]) / (len(values) - 1)
    # Pinion's slices rise along their normal.
    if np.dot(np.cross(grid[:, 1], grid[:, 2]), grid[:, 0]) < 0:
        grid[:, 3] += (len(values) - 1) * grid[:, 0]
        return values[::-1], grid * [-1, 1, 1, 1]
    return values, grid


def link_packaged():
    for package in pydicom, nibabel:
        for path in sorted(Path(package.__file__).parent.rglob("*")):
            if path.is_dir() or path.suffix in (".py", ".pyc") or "data" not in path.parts:
                continue
            name = "-".join(path.relative_to(Path(package.__file__).parents[1]).parts)
            (FOLDER / name).symlink_to(path)
            is_dicom = package is pydicom or ".dcm" in path.suffixes
            try:
                found = read_dicom(path) if is_dicom else read_volume(path)
            except Exception:
                continue
            expect(name, *found)


def write_analyze():
    volume = noise("int16", 6, 5, 4)
    nibabel.Spm2AnalyzeImage(volume / 7, AFFINE, dtype="int16").to_filename(FOLDER / "spm.img")
    agree("spm.hdr", "spm.img")
    header = nibabel.Spm2AnalyzeHeader(endianness=">")
    header.set_data_shape(volume.shape)
    header.set_data_dtype("int16")
    header.set_zooms([0.5, 0.8, 2])
    for key, value in dict(origin=[2, 3, 1, 0, 0], scl_slope=0, cal_min=-5, cal_max=20, glmin=10,
                           glmax=110).items():
        header[key] = value
    (FOLDER / "OLD.HDR").write_bytes(header.binaryblock)
    (FOLDER / "OLD.IMG").write_bytes(volume.astype(">i2").tobytes("F"))
    agree("OLD.HDR", "OLD.IMG")
    nibabel.Nifti1Pair(volume, AFFINE).to_filename(FOLDER / "packed.img.gz")
    agree("packed.hdr.gz", "packed.img.gz")
    volume[0, 0, 0] = np.frombuffer(b"\x1f\x8b", "int16")[0]
    nibabel.Nifti1Pair(volume, AFFINE).to_filename(FOLDER / "like-gzip.img")
    agree("like-gzip.hdr", "like-gzip.img")


def write_mgh():
    for dtype in "uint8", "int16", "int32", "float32":
        nibabel.MGHImage(noise(dtype, 6, 5, 4), AFFINE).to_filename(FOLDER / f"{dtype}.mgh")
        agree(f"{dtype}.mgh")
    series = nibabel.MGHImage(noise("int16", 6, 5, 4, 3), AFFINE)
    series.header["tr"] = 2500
    series.to_filename(FOLDER / "series.mgz")
    agree("series.mgz")
    plain = bytearray((FOLDER / "uint8.mgh").read_bytes())
    plain[28:30] = bytes(2)
    (FOLDER / "unplaced.mgh").write_bytes(plain)
    expect("unplaced.mgh", read_volume(FOLDER / "unplaced.mgh")[0])


def write_afni():
    def write(head, brik, volumes, **changes):
        codes = [dict(u1=0, i2=1, f4=3)[volume.dtype.str[1:]] for volume in volumes]
        attributes = {
            "DATASET_RANK": [3, len(volumes)], "DATASET_DIMENSIONS": [6, 5, 4],
            "BRICK_TYPES": codes, "DELTA": [0.5, 0.8, 2],
            "IJK_TO_DICOM_REAL": list((AFFINE[:3] * [[-1], [-1], [1]]).flat),
            "BYTEORDER_STRING": "MSB_FIRST" if volumes[0].dtype.str[0] == ">" else "LSB_FIRST",
            **changes}
        (FOLDER / head).write_text("\n".join(
            f"type = string-attribute\nname = {name}\ncount = {len(value) + 1}\n'{value}~\n"
            if isinstance(value, str) else
            f"type = {'integer' if type(value[0]) is int else 'float'}-attribute\n"
            f"name = {name}\ncount = {len(value)}\n {' '.join(map(str, value))}\n"
            for name, value in attributes.items() if value))
        samples = b"".join(volume.tobytes() for volume in volumes)
        (FOLDER / brik).write_bytes(gzip.compress(samples) if ".gz" in brik else samples)

    write("big.HEAD", "big.BRIK.gz", noise(">i2", 3, 4, 5, 6), BRICK_FLOAT_FACS=[0.5, 0, 3],
          TAXIS_NUMS=[3, 0, 77001], TAXIS_FLOATS=[0.0, 2500])
    agree("big.HEAD", "big.BRIK.gz")
    write("lower.head", "lower.brik", noise("float32", 1, 4, 5, 6))
    agree("lower.head", "lower.brik")
    mixed = [noise(dtype, 4, 5, 6) for dtype in ["uint8", "float32", "int16"]]
    write("mixed.HEAD", "mixed.BRIK", mixed, IJK_TO_DICOM_REAL=None, ORIENT_SPECIFIC=[3, 5, 1],
          DELTA=[0.5, -0.8, -2], ORIGIN=[1.0, 2, 3])
    expect("mixed.HEAD", mixed, np.array([[0, -0.8, 0, 2], [0, 0, 0.5, 1], [-2, 0, 0, 3]]))


def write_par():
    """NiBabel has headers without samples. Their planes are made small, and given some."""
    def write(name, source, change=lambda rows: rows, dtype="<u2"):
        lines = (DATA / f"{source}.PAR").read_text().splitlines()
        rows = change([line.split() for line in lines if line.strip()[:1].isdigit()])
        for row in rows:
            row[7], row[9], row[10] = str(8 * np.dtype(dtype).itemsize), "6", "5"
        top = [line for line in lines[:-3] if line[:1] in ("#", ".")]
        (FOLDER / f"{name}.PAR").write_text("\r\n".join(top + [" ".join(row) for row in rows]))
        samples = noise(dtype, len(rows), 5, 6).tobytes()
        (FOLDER / f"{name}.REC").write_bytes(samples)
        return samples

    for path in sorted(DATA.glob("*.PAR")):
        write(path.stem, path.stem)
        if path.stem == "T1_dual_echo":
            # Its lines are in no order, and by default NiBabel mixes its echoes.
            expect(path.name, *read_volume(FOLDER / path.name, strict_sort=True))
        elif path.stem not in ("ADC_Map", "NA", "phantom_truncated"):
            agree(path.name)
    write("bytes", "phantom_varscale", dtype="u1")
    agree("bytes.PAR", "bytes.REC")
    ordered = write("ordered", "phantom_varscale")
    write("shuffled", "phantom_varscale", lambda rows: sorted(rows, key=lambda row: -int(row[0])))
    (FOLDER / "shuffled.REC").unlink()
    (FOLDER / "shuffled.rec.gz").write_bytes(gzip.compress(ordered))
    expect("shuffled.PAR", *read_volume(FOLDER / "ordered.PAR"))
    write("partial", "phantom_varscale", lambda rows: rows[:-1])
    write("uneven", "T1", lambda rows: rows[:-1] + [rows[-1][:19] + 3 * ["200"] + rows[-1][22:]])


def write_ecat():
    for name, posture, code, dtype, count in [("head", 3, 6, ">i2", 33), ("feet", 2, 5, ">f4", 2),
                                              ("unknown", 8, 7, ">i4", 1)]:
        main = ecat.EcatHeader(endianness=">")
        for key, value in dict(num_frames=count, patient_orientation=posture, file_type=7,
                               ecat_calibration_factor=3.5).items():
            main[key] = value
        blocks = [main.binaryblock]
        frames = RANDOM.permutation(count)
        for first in range(0, count, 31):
            some = frames[first:first + 31]
            own = len(blocks) + 1
            following = own + 1 + 2 * len(some) if first + 31 < count else 2
            rows = [[31 - len(some), following, 0, len(some)]]
            rows += [[0x1010001 + frame, own + 1 + 2 * i, own + 2 + 2 * i, 1]
                     for i, frame in enumerate(some)]
            blocks.append(np.array(rows, ">i4").tobytes())
            for frame in some:
                header = np.zeros((), ecat.subhdr_dtype.newbyteorder(">"))
                for key, value in dict(data_type=code, x_dimension=6, y_dimension=5, z_dimension=4,
                                       x_pixel_size=0.05, y_pixel_size=0.08, z_pixel_size=0.2,
                                       scale_factor=frame + 0.5,
                                       frame_start_time=2500 * frame).items():
                    header[key] = value
                blocks += [header.tobytes(), noise(dtype, 4, 5, 6).tobytes()]
        (FOLDER / f"{name}.v").write_bytes(b"".join(block.ljust(512, b"\0") for block in blocks))
        agree(f"{name}.v")


def write_minc(name, order, stored, scaled_axes, has_records=False, **attributes):
    axes = {f"{letter}space": dict(step=step, start=start, direction_cosines=cosines)
            for letter, step, start, cosines in zip("xyz", [0.5, -0.8, 2], [1.0, 2, 3], TURN.T)}
    axes.update(time=dict(step=2.5), vector_dimension={})
    low = np.array(RANDOM.normal(size=stored.shape[:scaled_axes]))
    ends = {"image-min": low, "image-max": np.array(low + 1 + RANDOM.random(low.shape))}
    with netcdf_file(str(FOLDER / f"{name}-1.mnc"), "w") as file:
        for axis, extent in zip(order, stored.shape):
            file.createDimension(axis, None if has_records and axis == order[0] else extent)
        file.createVariable("image", stored.dtype.char.lower(), order)[:] = stored.view(
            stored.dtype.char.lower())
        for key, value in ends.items():
            variable = file.createVariable(key, "d", order[:scaled_axes])
            variable[slice(None) if scaled_axes else ...] = value
        sign = "unsigned" if stored.dtype.kind == "u" else "signed__"
        for key, value in dict(signtype=sign, **attributes).items():
            setattr(file.variables["image"], key, value)
        for axis in order:
            # With records, NiBabel's writer would put a single value among them.
            variable = file.createVariable(axis, "i", (order[-1],) if has_records else ())
            for key, value in dict(spacing="regular__", **axes[axis]).items():
                setattr(variable, key, value)
    with h5py.File(FOLDER / f"{name}-2.mnc", "w") as file:
        for key, value in {"image": stored.astype(stored.dtype.newbyteorder(">")), **ends}.items():
            dataset = file.create_dataset(f"minc-2.0/image/0/{key}", data=value,
                                          compression="gzip" if value.ndim else None)
            dataset.attrs.update(attributes, dimorder=np.bytes_(",".join(order[:value.ndim or 1])))
        for axis in order:
            file.create_dataset(f"minc-2.0/dimensions/{axis}", data=0).attrs.update(
                axes[axis], spacing=np.bytes_("regular__"))
    values, grid = read_volume(FOLDER / f"{name}-2.mnc")
    for version in 1, 2:
        expect(f"{name}-{version}.mnc",
               np.moveaxis(values, order.index("time"), 0) if "time" in order else values, grid)


def write_mincs():
    x, y, z = "xspace", "yspace", "zspace"
    for index, dtype in enumerate(["uint8", "int8", "uint16", "int16", "uint32", "int32", "float32",
                                   "float64"]):
        write_minc(dtype, [(z, y, x), (x, z, y)][index % 2], noise(dtype, 4, 5, 6), index % 3)
    write_minc("clipped", (y, z, x), noise("int16", 4, 5, 6), 1, valid_range=np.array([0., 4095]))
    write_minc("records", ("time", z, y, x), noise("uint8", 3, 3, 5, 7), 2, has_records=True)
    write_minc("late", (x, y, z, "time"), noise("int16", 4, 5, 6, 3), 1)
    write_minc("vectors", (z, y, x, "vector_dimension"), noise("uint8", 4, 5, 6, 3), 1)
    for name in "uneven", "huge":
        (FOLDER / f"{name}.mnc").write_bytes((FOLDER / "float32-2.mnc").read_bytes())
    with h5py.File(FOLDER / "uneven.mnc", "a") as file:
        del file["minc-2.0/dimensions/zspace"]
        file.create_dataset("minc-2.0/dimensions/zspace", data=[0., 1, 5, 6]).attrs.update(
            spacing="irregular", dimorder=z)
    with h5py.File(FOLDER / "huge.mnc", "a") as file:
        del file["minc-2.0/image/0/image"]
        file.create_dataset("minc-2.0/image/0/image", 3 * [900], "f4", chunks=True).attrs.update(
            dimorder="zspace,yspace,xspace")


def write_mosaics():
    def entry(name, *items):
        return struct.pack("<64si4s3i", name, len(items), b"DS" if len(items) > 1 else b"IS", 0,
                           len(items), 77) + b"".join(
            struct.pack("<4i12s", 12, 12, 77, 12, f"{item:.9g}"[:11].encode()) for item in items)

    (FOLDER / "mosaics").mkdir(exist_ok=True)
    for name, sign, moment in [("falling.dcm", -1, 1), ("mosaics/a", 1, 2), ("mosaics/b", 1, 1)]:
        data = pydicom.dcmread(DATA / "0.dcm")
        normal = sign * np.cross(*np.reshape(data.ImageOrientationPatient, (2, 3)))
        data[0x29, 0x1010].value = b"SV10\4\3\2\1" + struct.pack("<2I", 3, 77) + b"".join([
            entry(b"AcquisitionMatrixText", 5), entry(b"NumberOfImagesInMosaic", 7),
            entry(b"SliceNormalVector", *normal)])
        del data[0x29, 0x1020]
        data.Rows, data.Columns, data.AcquisitionNumber = 15, 18, moment
        data.PixelData = (noise("uint16", 15, 18) >> 4).tobytes()
        data.save_as(FOLDER / name)
    expect("falling.dcm", *read_dicom(FOLDER / "falling.dcm"))
    (first, grid), (second, _) = (read_dicom(FOLDER / "mosaics" / name) for name in "ba")
    expect("mosaics", [first, second], grid)


if sys.argv[1] == "packaged":
    link_packaged()
else:
    for writer in (write_analyze, write_mgh, write_afni, write_par, write_ecat, write_mincs,
                   write_mosaics):
        writer()
