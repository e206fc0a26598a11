"""An empty 16:9 deck in a theme's colours and font. Places are in the pixels of a 1080p frame."""

import copy
import io
from typing import Any
from uuid import UUID
from xml.sax.saxutils import quoteattr

from lxml import etree
from pptx import Presentation
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn

from stepdbscan.render.fonts import printable
from stepdbscan.render.geometry import Rect
from stepdbscan.render.items import DrawingKit
from stepdbscan.render.theme import css

PIXEL = 6350
"""One pixel in English Metric Units, the unit of PowerPoint's files."""
TITLE, PARAMETERS = Rect(48, 20, 1872, 104), Rect(1132, 20, 1872, 104)
PICTURE, CAPTION = Rect(0, 108, 1920, 932), Rect(48, 932, 1872, 1032)
"""The picture's room is a frame's body, so that a 1080p screen shows it pixel for pixel."""
BODY, FOOTER, NUMBER = (
    Rect(158, 150, 1762, 920),
    Rect(48, 1032, 1700, 1072),
    Rect(1712, 1032, 1872, 1072),
)
COVER, SUBTITLE = Rect(158, 300, 1762, 560), Rect(158, 580, 1762, 900)
LAYOUTS = {
    "Title Slide": (COVER, SUBTITLE),
    "Title and Content": (TITLE, BODY),
    "Title Only": (TITLE,),
    "Picture with Caption": (TITLE, PICTURE, CAPTION),
}
"""The layouts that we keep from python-pptx's template, and where their placeholders go."""
CAPTION_POINTS = 20
USUAL_FONT, CHINESE_FONT = "Verdana", "Microsoft YaHei"
"""The pictures' DejaVu Sans is seldom installed where decks are shown, and Verdana is like it."""


def place(shape: Any, rect: Rect) -> None:
    sides = rect.left, rect.top, rect.width, rect.height
    shape.left, shape.top, shape.width, shape.height = (PIXEL * side for side in sides)


def new_deck(kit: DrawingKit) -> Any:
    deck: Any = Presentation()
    deck.slide_width, deck.slide_height = 1920 * PIXEL, 1080 * PIXEL
    deck.element.find(qn("p:sldSz")).attrib.pop("type", None)
    for layout in [each for each in deck.slide_layouts if each.name not in LAYOUTS]:
        deck.slide_layouts.remove(layout)
    logo = _add_logo(deck, kit)
    _arrange(deck.slide_master, (TITLE, BODY), logo, kit)
    for layout in deck.slide_layouts:
        _arrange(layout, LAYOUTS[layout.name], logo, kit)
    _add_parameters(deck.slide_layouts.get_by_name("Picture with Caption"), logo)
    _recolour(deck.slide_master, kit)
    _list_notes_master(deck)
    return deck


def _arrange(sheet: Any, places: tuple[Rect, ...], logo: int, kit: DrawingKit) -> None:
    """Place and style a master's or a layout's placeholders. The title leaves `logo` pixels."""
    own = list(places)
    for shape in list(sheet.placeholders):
        kind = shape.placeholder_format.type.name
        if kind == "DATE":
            shape.element.getparent().remove(shape.element)
            continue
        rect = {"FOOTER": FOOTER, "SLIDE_NUMBER": NUMBER}.get(kind) or own.pop(0)
        place(shape, rect._replace(right=rect.right - logo) if rect == TITLE else rect)
        sizes = {TITLE: 25, COVER: 48, SUBTITLE: 26, BODY: 24, CAPTION: CAPTION_POINTS, PICTURE: 20}
        _style(shape, sizes.get(rect, 13), rect, muted=rect in (SUBTITLE, FOOTER, NUMBER))
        if rect == FOOTER:
            shape.text = printable(kit.theme.footer)


def _style(shape: Any, points: int, rect: Rect, muted: bool = False) -> None:
    body, align = shape.element.txBody, "r" if rect in (NUMBER, PARAMETERS) else "l"
    anchor = {COVER: "b", SUBTITLE: "t", BODY: "t"}.get(rect, "ctr")
    bullet = "" if rect == BODY else ' marL="0" indent="0"'
    settings = (
        f'<a:bodyPr {nsdecls("a")} lIns="0" tIns="0" rIns="0" bIns="0" anchor="{anchor}">'
        "<a:normAutofit/></a:bodyPr>",
        f'<a:lstStyle {nsdecls("a")}><a:lvl1pPr algn="{align}"{bullet}>'
        f'<a:spcBef><a:spcPts val="{1600 * (rect == BODY)}"/></a:spcBef>'
        f"{'<a:buNone/>' * (rect != BODY)}"
        f'<a:defRPr sz="{100 * points}" b="{int(rect in (TITLE, COVER))}"><a:solidFill>'
        f'<a:schemeClr val="{"tx2" if muted else "tx1"}"/></a:solidFill></a:defRPr>'
        "</a:lvl1pPr></a:lstStyle>",
    )
    body[:2] = map(parse_xml, settings)


def _add_parameters(layout: Any, logo: int) -> None:
    """A second text placeholder, made from the caption's."""
    title, _, caption, *_ = layout.placeholders
    caption.element.addnext(twin := copy.deepcopy(caption.element))
    twin.ph.set("idx", "13")
    twin.nvSpPr.cNvPr.attrib.update({"id": "20", "name": "Parameters"})
    shape = layout.placeholders.get(idx=13)
    place(shape, PARAMETERS.moved(-logo, 0))
    _style(shape, 17, PARAMETERS, muted=True)
    place(title, TITLE._replace(right=PARAMETERS.left - logo - 12))


def add_caption(slide: Any) -> Any:
    """A text box that looks like a caption, for a slide whose layout has none."""
    shape = slide.shapes.add_textbox(0, 0, 1, 1)
    shape.name = "Caption"
    place(shape, CAPTION)
    _style(shape, CAPTION_POINTS, CAPTION)
    return shape


def _add_logo(deck: Any, kit: DrawingKit) -> int:
    """Put the theme's logo on the master, and return the width that it takes."""
    if not kit.logo:
        return 0
    kit.logo.save(file := io.BytesIO(), "PNG")
    master, (width, height) = deck.slide_master, (side // 4 for side in kit.logo.size)
    _, relation = master.part.get_or_add_image_part(file)
    corner = TITLE.right - width, (TITLE.top + TITLE.bottom - height) // 2
    sides = (PIXEL * side for side in (*corner, width, height))
    master.element.cSld.spTree.add_pic(30, "Logo", "Logo", relation, *sides)
    return width + 36


def _recolour(master: Any, kit: DrawingKit) -> None:
    theme, part = kit.theme, master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    scheme, dark = etree.fromstring(part.blob), sum(theme.paper) < sum(theme.ink)
    text, ground = ("lt", "dk") if dark else ("dk", "lt")
    roles = {"tx1": f"{text}1", "tx2": f"{text}2", "bg1": f"{ground}1", "bg2": f"{ground}2"}
    master.element.find(qn("p:clrMap")).attrib.update(roles)
    colours = dict(
        zip(roles.values(), (theme.ink, theme.muted, theme.paper, theme.rule), strict=True)
    )
    colours |= {f"accent{number}": hue for number, hue in enumerate(theme.hues, 1)}
    for name, colour in colours.items():
        slot = scheme.find(f".//{qn('a:clrScheme')}/{qn(f'a:{name}')}")
        slot[:] = [etree.Element(qn("a:srgbClr"), val=css(colour)[1:].upper())]
    chosen = kit.fonts.chosen and kit.fonts.chosen.family
    for latin in scheme.iterfind(f".//{qn('a:fontScheme')}/*/{qn('a:latin')}"):
        latin.set("typeface", chosen or USUAL_FONT)
    for chinese in scheme.iterfind(f".//{qn('a:font')}[@script='Hans']"):
        chinese.set("typeface", CHINESE_FONT)
    part._blob = etree.tostring(scheme, xml_declaration=True, encoding="UTF-8", standalone=True)


def _list_notes_master(deck: Any) -> None:
    """python-pptx leaves this out, and Keynote is reported to refuse notes without it."""
    relation = deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER)
    listing = f'<p:notesMasterIdLst {nsdecls("p", "r")}><p:notesMasterId r:id="{relation}"/>'
    deck.element.sldMasterIdLst.addnext(parse_xml(listing + "</p:notesMasterIdLst>"))


def add_sections(deck: Any, sections: list[tuple[str, range]]) -> None:
    """python-pptx has no call for them: they are an extension of PowerPoint 2010."""
    ids, parts = [slide.slide_id for slide in deck.slides], []
    for number, (title, pages) in enumerate(sections, 1):
        slides = "".join(f'<sldId id="{ids[page]}"/>' for page in pages)
        name, key = quoteattr(printable(title)), str(UUID(int=number, version=4)).upper()
        parts.append(f'<section name={name} id="{{{key}}}"><sldIdLst>{slides}</sldIdLst></section>')
    deck.element.append(
        parse_xml(
            '<extLst xmlns="http://schemas.openxmlformats.org/presentationml/2006/main">'
            '<ext uri="{521415D9-36F7-43E2-AB2F-B90AF26B5E84}">'
            '<sectionLst xmlns="http://schemas.microsoft.com/office/powerpoint/2010/main">'
            f"{''.join(parts)}</sectionLst></ext></extLst>"
        )
    )
