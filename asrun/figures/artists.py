"""Describes matplotlib's own artists by what they were given, not by where they were drawn.

Private attributes are read only where matplotlib has no getter, or one that answers in pixels.
"""

from copy import copy
from typing import Any

import numpy as np
from matplotlib.collections import Collection, QuadMesh, TriMesh
from matplotlib.image import AxesImage, BboxImage, FigureImage
from matplotlib.lines import AxLine, Line2D
from matplotlib.patches import ConnectionPatch, FancyArrowPatch, Patch, Shadow, Wedge
from matplotlib.quiver import Quiver, QuiverKey
from matplotlib.text import Annotation, Text
from matplotlib.transforms import ScaledTranslation

from asrun.figures.values import UNIT, Ruler, digest, floats, numbers, settings

_PATCH = """get_facecolor get_edgecolor get_linewidth get_linestyle get_hatch get_hatchcolor
    get_capstyle get_joinstyle get_boxstyle get_connectionstyle _unscaled_dash_pattern"""
_LINE = """get_color get_linewidth get_linestyle get_drawstyle get_gapcolor get_markersize
    get_markerfacecolor get_markerfacecoloralt get_markeredgecolor get_markeredgewidth get_fillstyle
    get_markevery get_solid_capstyle get_dash_capstyle _unscaled_dash_pattern"""
_COLLECTION = """get_hatch get_hatchcolor get_linestyle get_capstyle get_depthshade hatches
    _widths _heights _angles _units _shading"""
_FONT = "get_color get_fontfamily get_fontstyle get_fontweight"
_ALIGNMENT = "get_horizontalalignment get_verticalalignment get_rotation_mode _rotation"


def describe(artist: Any) -> tuple[str, str, Any] | None:
    """An artist's kind, its data, and whatever else decides how it looks. None if unknown."""
    match artist:
        case AxLine():
            ends = [end for end in (artist.get_xy1(), artist.get_xy2()) if end is not None]
            slope = "" if len(ends) == 2 else f" slope {numbers(artist.get_slope())}"
            return "axline", _placed(artist, ends, vars(artist)["_transform"]) + slope, None
        case Line2D():
            return "line", _in_3d(artist) or _placed(artist, artist.get_xydata()), None
        case Annotation():
            return "text", *_annotation(artist)
        case Text():
            place = _in_3d(artist) or _placed(artist, [artist.get_unitless_position()])
            more = settings(artist, f"{_ALIGNMENT} get_fontsize _dir_vec")
            return "text", f"{artist.get_text()!r} at {place}", more
        case FancyArrowPatch():
            more = settings(artist, "get_arrowstyle get_mutation_scale shrinkA shrinkB")
            return "arrow", _arrow(artist), more
        case Shadow():
            return "shadow", "", settings(artist, "_ox _oy")
        case Patch():
            return "shape", _in_3d(artist) or _outline(artist), None
        case Quiver():
            return "arrows", *_quiver(artist)
        case QuiverKey():
            more = settings(artist, "X Y angle coord color labelpos")
            return "key", f"{artist.text.get_text()!r} for {numbers(artist.U)}", more
        case Collection():
            return _collection(artist)
        case AxesImage() | BboxImage() | FigureImage():
            more = settings(artist, "origin get_interpolation ox oy")
            return "image", _extent(artist) + _values(artist), more
    return None


def style(artist: Any) -> Any:
    """Colours, strokes and fonts: nothing of where the artist is."""
    if artist is None or not artist.get_visible():
        return None
    found = settings(artist, "get_alpha get_path_effects get_sketch_params get_clip_on get_url")
    clip = getattr(artist.get_clip_path(), "_patch", None)
    if clip is not None and clip is not getattr(artist.axes, "patch", None):
        found["clip"] = _outline(clip)
    match artist:
        case Line2D():
            marker = vars(artist)["_marker"]
            shape = marker.get_path().transformed(marker.get_transform())
            return found, settings(artist, _LINE), shape
        case Text():
            return found, settings(artist, _FONT), style(artist.get_bbox_patch())
        case Patch():
            return found, settings(artist, _PATCH)
        case Collection():
            return found, settings(artist, _COLLECTION), _paint(artist)
    return found


def ruler(axis: Any) -> Ruler:
    """How finely a reader can tell places along an axis apart."""
    low, high = axis.get_data_interval() if has_elastic_limits(axis) else axis.get_view_interval()
    return Ruler.across(low, high, axis._scale)


def has_elastic_limits(axis: Any) -> bool:
    """After `axis("equal")`, limits stretch to fill the room that a layout engine leaves."""
    axes = axis.axes
    linked = axes.get_shared_x_axes().get_siblings(axes)
    linked += axes.get_shared_y_axes().get_siblings(axes)
    stretched = any(a.get_adjustable() == "datalim" and a.get_aspect() != "auto" for a in linked)
    return stretched and axes.figure.figure.get_layout_engine() is not None


def _placed(artist: Any, points: Any, transform: Any = None) -> str:
    """Points in the coordinates that they are tied to, which are named unless they are data's."""
    points = floats(points).reshape(-1, 2)
    transform = transform or artist.get_transform()
    if isinstance(shift := getattr(transform, "_b", None), ScaledTranslation):
        moved_by = numbers([vars(shift)["_t"]])
        return f"{_placed(artist, points, transform._a)} moved by {moved_by}"
    systems = []
    if axes := artist.axes:
        x, y = ruler(axes.xaxis), ruler(axes.yaxis)
        systems += [
            ("", axes.transData, [x, y]),
            (" (x in data)", axes.get_xaxis_transform(), [x, UNIT]),
            (" (y in data)", axes.get_yaxis_transform(), [UNIT, y]),
            (" (in axes)", axes.transAxes, [UNIT]),
        ]
    if artist.figure:
        systems.append((" (in figure)", artist.figure.transSubfigure, [UNIT]))
    for name, system, rulers in systems:
        if transform is system or transform.contains_branch(system):
            return numbers((transform - system).transform(points), rulers) + name
    return numbers(points)


def _in_3d(artist: Any) -> str:
    """The x, y and z of an artist whose getters give only their projection."""
    own = vars(artist)
    if columns := own.get("_verts3d") or own.get("_offsets3d"):
        pieces = [np.column_stack(np.broadcast_arrays(*map(floats, columns)))]
    elif "_faces" in own:  # Short faces are padded with uninitialised memory.
        pieces = [np.where(np.asarray(own["_invalid_vertices"])[..., None], np.nan, own["_faces"])]
    elif "_vec" in own:  # The same, before matplotlib 3.11.
        pieces = [own["_vec"][:3].T]
    elif "_3dverts_codes" in own:
        pieces = [vertices for vertices, _ in own["_3dverts_codes"]]
    elif hasattr(artist, "get_position_3d"):
        pieces = [artist.get_position_3d()]
    else:
        pieces = own.get("_segments3d", own.get("_segment3d", []))
    if not len(pieces):
        return ""
    points = np.concatenate([floats(piece).reshape(-1, 3) for piece in pieces])
    return numbers(points, [ruler(getattr(artist.axes, f"{name}axis")) for name in "xyz"])


def _outline(patch: Any) -> str:
    if isinstance(patch, Wedge):  # Its path gains vertices at exactly a right angle.
        sizes = numbers([patch.r, patch.width or patch.r])
        angles = numbers([patch.theta1, patch.theta2])
        return f"wedge at {_placed(patch, [patch.center])} radii {sizes} angles {angles}"
    vertices = patch.get_patch_transform().transform(patch.get_path().vertices)
    return _placed(patch, vertices, patch.get_data_transform())


def point(artist: Any, xy: Any, system: Any) -> str:
    """A point in one of the coordinate systems that annotations take."""
    systems = system if isinstance(system, tuple) else (system, system)
    names = [name if isinstance(name, str) else type(name).__name__ for name in systems]
    axes = artist.axes
    along = (axes.xaxis, axes.yaxis) if axes else (None, None)
    values = [a.convert_units(v) if a else v for a, v in zip(along, xy, strict=True)]
    rulers = [ruler(a) if a and n == "data" else UNIT for a, n in zip(along, names, strict=True)]
    suffix = "" if names == ["data", "data"] else f" ({', '.join(dict.fromkeys(names))})"
    return numbers([list(map(np.squeeze, values))], rulers) + suffix


def _annotation(note: Any) -> tuple[str, Any]:
    # Not its font size, which scikit-learn's `plot_tree` fits to the measured text.
    place, target = point(note, note.xyann, note.anncoords), point(note, note.xy, note.xycoords)
    data = f"{note.get_text()!r} at {place}" + ("" if place == target else f" for {target}")
    return data, [settings(note, f"{_ALIGNMENT} arrowprops"), style(note.arrow_patch)]


def _arrow(arrow: Any) -> str:
    if isinstance(arrow, ConnectionPatch):
        ends = [(arrow.xy1, arrow.coords1), (arrow.xy2, arrow.coords2)]
        return " to ".join(point(arrow, *end) for end in ends)
    points = arrow._posA_posB or arrow._path_original.vertices
    return _placed(arrow, [(arrow.convert_xunits(x), arrow.convert_yunits(y)) for x, y in points])


def _quiver(quiver: Any) -> tuple[str, Any]:
    vectors = np.column_stack(np.broadcast_arrays(quiver.U, quiver.V))
    vectors = np.where(np.reshape(quiver.Umask, (-1, 1)), np.nan, vectors)
    starts = _placed(quiver, quiver.get_offsets(), quiver.get_offset_transform())
    # A scale or width that matplotlib fitted to the layout is a NumPy number.
    given = {k: v for k, v in settings(quiver, "scale width").items() if type(v) in (int, float)}
    more = settings(quiver, "angles units scale_units pivot headwidth headlength headaxislength")
    return f"{starts} by {numbers(vectors)}{_values(quiver)}", [given, more]


def _collection(group: Any) -> tuple[str, str, Any]:
    values = _values(group)
    if isinstance(group, QuadMesh):
        corners = group.get_coordinates()
        return "mesh", _placed(group, corners) + values, np.shape(corners)
    if isinstance(group, TriMesh):
        mesh = vars(group)["_triangulation"]
        corners = np.column_stack([mesh.x, mesh.y])
        return "mesh", _placed(group, corners) + values, mesh.get_masked_triangles()
    if solid := _in_3d(group):
        markers = group.get_paths() if hasattr(group, "_offsets3d") else None
        return "solid", solid + values, markers
    paths, labels = group.get_paths(), []
    if hasattr(group, "labelLevelList"):  # `clabel` cuts gaps as wide as the measured text.
        labels = [group.get_text(level, group.labelFmt) for level in group.labelLevelList]
        if generator := getattr(group, "_contour_generator", None):
            uncut = copy(group)
            uncut._paths, uncut._contour_generator = None, generator
            paths = uncut._make_paths_from_contour_generator()
    vertices = np.concatenate([np.empty((0, 2)), *(path.vertices for path in paths)])
    shapes, more = _placed(group, vertices), [np.array(list(map(len, paths))), labels]
    if group._offsets is None:
        return "paths", shapes + values, more
    offsets = _placed(group, group.get_offsets(), group.get_offset_transform())
    return "points", offsets + values, [shapes, more]


def _paint(group: Any) -> Any:
    """Sizes and colours in the order of the data; in 3D, the getters sort them by depth."""
    own = vars(group)
    paint = [own.get(f"{name}3d", own.get(name)) for name in ("_sizes", "_linewidths")]
    # A mapped colour jumps with the last bit of a value, so the values stand for it.
    sides = [side for side in ("face", "edge") if not own[f"_{side}_is_mapped"]]
    return [None if p is None else floats(p) for p in paint], [own[f"_{s}colors"] for s in sides]


def _extent(image: Any) -> str:
    if hasattr(image, "_Ax"):
        return " by ".join(
            numbers(edges, [ruler(axis)])
            for edges, axis in [(image._Ax, image.axes.xaxis), (image._Ay, image.axes.yaxis)]
        )
    if not isinstance(image, AxesImage):
        return "pixels"
    left, right, bottom, top = image.get_extent()
    return _placed(image, [(left, bottom), (right, top)])


def _values(mapped: Any) -> str:
    """The values that colours stand for, and how they are turned into colours."""
    values, norm = mapped.get_array(), mapped.norm
    if values is None:
        return ""
    if np.ndim(values) == 3 or not norm.scaled():
        return f" values {numbers(values)}"
    rulers = [Ruler.across(norm.vmin, norm.vmax, norm._scale)]
    samples = norm.vmin + (norm.vmax - norm.vmin) * np.array([0.013, 0.29, 0.53, 0.97])
    curve = np.round(floats(norm(samples)), 3)
    colours = digest(mapped.get_cmap(), curve, settings(norm, "clip boundaries"))
    limits = numbers([[norm.vmin, norm.vmax]], rulers)
    return f" values {numbers(values, rulers)} within {limits} colours {colours}"
