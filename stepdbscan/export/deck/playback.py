"""Makes a slide play a clip as it opens, which python-pptx has no call for."""

import io
from pathlib import Path
from typing import Any, cast

from pptx.media import SPEAKER_IMAGE_BYTES
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.oxml.shapes.picture import CT_Picture
from pptx.parts.media import MediaPart

from stepdbscan.export.deck.master import PIXEL

KINDS = {"video": ("Motion", RELATIONSHIP_TYPE.VIDEO), "audio": ("Voice", RELATIONSHIP_TYPE.AUDIO)}
"""For each kind of clip, the name of its shape and the type of its link."""
OFF_STAGE = -120 * PIXEL, 0, 96 * PIXEL, 96 * PIXEL
"""Where a sound's icon goes, beside the slide."""
AT_ONCE = '<p:stCondLst><p:cond delay="0"/></p:stCondLst>'


def add_video(slide: Any, clip: Path, picture: Any) -> None:
    """Play the clip in the place of a picture, which is also its poster."""
    box = picture.left, picture.top, picture.width, picture.height
    shape = _add(slide, clip, "video", picture.element.blip_rId, box)
    shape.nvPicPr.cNvPr.set("descr", picture.element.nvPicPr.cNvPr.get("descr"))


def add_sound(slide: Any, clip: Path) -> None:
    _, icon = slide.part.get_or_add_image_part(io.BytesIO(SPEAKER_IMAGE_BYTES))
    _add(slide, clip, "audio", icon, OFF_STAGE)


def _add(slide: Any, clip: Path, kind: str, poster: str, box: tuple[int, int, int, int]) -> Any:
    """python-pptx's `add_movie` searches the whole deck for each clip, and cannot add a sound."""
    name, link = KINDS[kind]
    address = PackURI(f"/ppt/media/media{clip.name}")
    media = MediaPart(address, f"{kind}/mp4", slide.part.package, clip.read_bytes())
    links = (slide.part.relate_to(media, each) for each in (link, RELATIONSHIP_TYPE.MEDIA))
    shape_id = 1 + max(each.shape_id for each in slide.shapes)
    shape = cast(Any, CT_Picture).new_video_pic(shape_id, name, *links, poster, *box)
    shape.find(f".//{qn('a:videoFile')}").tag = qn(f"a:{kind}File")
    # With this link, a click on the clip would pause it and not turn the slide.
    shape.nvPicPr.cNvPr.remove(shape.nvPicPr.cNvPr.find(qn("a:hlinkClick")))
    slide.element.cSld.spTree.append(shape)
    slide.element.append(parse_xml(_timing(shape_id, kind)))
    return shape


def _timing(shape_id: int, kind: str) -> str:
    """The tree that PowerPoint writes for "Start: Automatically".

    A slide's main sequence holds a group for each click. Ours has one, which also begins when the
    sequence does. Its command takes a millisecond, so no click is spent on finishing it.
    `fill="hold"` on the media keeps the last frame, where "remove" would rewind.
    """
    target = f'<p:tgtEl><p:spTgt spid="{shape_id}"/></p:tgtEl>'
    play = (
        '<p:cmd type="call" cmd="playFrom(0.0)">'
        f'<p:cBhvr><p:cTn id="6" dur="1" fill="hold"/>{target}</p:cBhvr></p:cmd>'
    )
    preset = 'presetID="1" presetClass="mediacall" presetSubtype="0" nodeType="afterEffect"'
    effect = _group(f'id="5" {preset} fill="hold"', AT_ONCE, play)
    opening = (
        '<p:stCondLst><p:cond delay="indefinite"/>'
        '<p:cond evt="onBegin" delay="0"><p:tn val="2"/></p:cond></p:stCondLst>'
    )
    click = _group('id="3" fill="hold"', opening, _group('id="4" fill="hold"', AT_ONCE, effect))
    sequence = (
        '<p:seq concurrent="1" nextAc="seek"><p:cTn id="2" dur="indefinite" nodeType="mainSeq">'
        f"<p:childTnLst>{click}</p:childTnLst></p:cTn>"
        f"<p:prevCondLst>{_on('onPrev')}</p:prevCondLst>"
        f"<p:nextCondLst>{_on('onNext')}</p:nextCondLst></p:seq>"
    )
    media = (
        f'<p:{kind}><p:cMediaNode vol="80000"><p:cTn id="7" fill="hold" display="0">'
        '<p:stCondLst><p:cond delay="indefinite"/></p:stCondLst></p:cTn>'
        f"{target}</p:cMediaNode></p:{kind}>"
    )
    root = _group('id="1" dur="indefinite" restart="never" nodeType="tmRoot"', "", sequence + media)
    return f"<p:timing {nsdecls('p')}><p:tnLst>{root}</p:tnLst></p:timing>"


def _group(attributes: str, start: str, children: str) -> str:
    inside = f"{start}<p:childTnLst>{children}</p:childTnLst>"
    return f"<p:par><p:cTn {attributes}>{inside}</p:cTn></p:par>"


def _on(event: str) -> str:
    return f'<p:cond evt="{event}" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond>'
