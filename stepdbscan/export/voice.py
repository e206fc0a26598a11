"""A Piper voice: found or fetched, and then asked for clips, which are kept on disk."""

import hashlib
import json
import re
import wave
from contextlib import chdir
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from stepdbscan.data.documents import stamp
from stepdbscan.export.safely import draft_of
from stepdbscan.render.fonts import printable
from stepdbscan.settings.errors import InputError, missing_extra, notice
from stepdbscan.story.language import Language

REPOSITORY = "rhasspy/piper-voices"
NAME = re.compile(r"([a-z]{2,3})_([A-Z]{2})-(\w+)-(\w+)")
EXAMPLE = "en_US-ljspeech-medium"
LONGEST_TEXT = 600
"""Only this many characters of a caption are spoken."""
LONGEST_ESPEAK_PATH = 140


class Voice:
    """Speaks captions for an MP4's soundtrack. Making one finds the model and checks it."""

    def __init__(self, name: str, language: Language) -> None:
        if not all(map(find_spec, ("piper", "huggingface_hub", "platformdirs"))):
            raise missing_extra("--voice", "voice")
        self._language = language
        self._model, self._settings = (
            _found(name) if name.endswith(".onnx") else self._fetched(name)
        )
        try:
            settings = json.loads(self._settings.read_bytes())
            self.rate = int(settings["audio"]["sample_rate"])
            speaks = settings.get("language", {}).get("family") or settings["espeak"]["voice"]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise InputError(
                f"{self._settings} is not a voice's settings file. Fetch it again."
            ) from None
        self._require_language(name, str(speaks))
        self._identity = json.dumps([settings, self._model.name, stamp(self._model)])

    def _require_language(self, name: str, speaks: str) -> None:
        theirs, ours = (re.split("[-_]", code)[0] for code in (speaks, self._language.code))
        if theirs != ours:
            raise InputError(
                f"The voice {name} speaks {theirs}, and the captions are in {ours}. "
                f"Give a voice whose name begins with {ours}_, or change --lang."
            )

    def _fetched(self, name: str) -> tuple[Path, Path]:
        if not (parts := NAME.fullmatch(name)):
            raise InputError(f"{name!r} is no voice. Give a name like {EXAMPLE}, or an .onnx file.")
        self._require_language(name, parts[1])
        file = parts.expand(r"\1/\1_\2/\3/\4/\g<0>.onnx")
        settings = _download(f"{file}.json", name)
        return _download(file, name), settings

    @cached_property
    def _piper(self) -> Any:
        """The model, which is loaded only when a clip is missing from the cache."""
        from piper import PiperVoice

        try:
            return PiperVoice.load(self._model, self._settings, espeak_data_dir=_espeak_path())
        except Exception as error:  # onnxruntime's errors share no class.
            raise InputError(f"{self._model} is not a Piper voice. Fetch it again.") from error

    def clip(self, caption: str) -> Path:
        """The WAV file of a caption, which is synthesised unless it is in the user's cache."""
        from platformdirs import user_cache_path

        # Piper would read what stands in double brackets as phonemes.
        text = re.sub(r"[][]", " ", self._language.spoken(printable(caption[:LONGEST_TEXT])))
        key = hashlib.sha256(f"{self._identity}{text}".encode()).hexdigest()[:32]
        path = user_cache_path("stepdbscan") / "speech" / f"{key}.wav"
        if not path.exists():
            self._speak(text, path)
        return path

    def _speak(self, text: str, path: Path) -> None:
        from piper import SynthesisConfig
        from piper.phonemize_espeak import ESPEAK_DATA_DIR

        # With no noise in its rhythm, a clip is as long on every run, and so is the film.
        piper, manner = self._piper, SynthesisConfig(noise_w_scale=0, volume=0.8)
        with chdir(ESPEAK_DATA_DIR):
            chunks = list(piper.synthesize(text, manner))
        breath = bytes(2 * (self.rate // 5))
        with draft_of(path) as draft, wave.open(str(draft), "wb") as file:
            file.setparams((1, 2, self.rate, 0, "NONE", ""))
            file.writeframes(breath.join(chunk.audio_int16_bytes for chunk in chunks))

    def seconds(self, caption: str) -> float:
        with wave.open(str(self.clip(caption))) as file:
            return int(file.getnframes()) / self.rate


def _espeak_path() -> str:
    """Where espeak, which tells Piper how words are pronounced, is to look for its data.

    It ends the whole process if that path is long or, on Windows, is not ASCII. It is then given
    ".", which works because `_speak` runs in that folder. The full path is better where it will do,
    since a process has one espeak, and the user's own code may call it from any folder.
    """
    from piper.phonemize_espeak import ESPEAK_DATA_DIR

    path = str(ESPEAK_DATA_DIR)
    return path if path.isascii() and len(path) <= LONGEST_ESPEAK_PATH else "."


def _found(name: str) -> tuple[Path, Path]:
    model, settings = Path(name).expanduser(), Path(f"{name}.json").expanduser()
    for path in model, settings:
        if not path.is_file():
            raise InputError(f"There is no file {path}. A voice is an .onnx and its .onnx.json.")
    return model, settings


def _download(file: str, name: str) -> Path:
    """The path of a voice's file. The network is used only if the file is not in the cache."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(kept := try_to_load_from_cache(REPOSITORY, file), str):
        return Path(kept)
    if file.endswith(".onnx"):
        notice(f"Fetching the voice {name}, once.")
    try:
        return Path(hf_hub_download(REPOSITORY, file))
    except Exception as error:  # The hub's errors and its HTTP client's share no class.
        raise InputError(
            f"The voice {name} could not be fetched from {REPOSITORY} on Hugging Face. "
            f"Check the name (such as {EXAMPLE}) and the network, or give an .onnx file."
        ) from error
