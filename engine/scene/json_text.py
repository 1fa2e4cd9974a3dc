"""JSON is read as YAML, which takes a few of its strings differently. This respells those."""

import json
import re

_SURROGATES = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
_UNFIT = "[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"  # to YAML, line breaks or not printable
_DIFFERENT = re.compile(rf"\\\\|{_SURROGATES}|{_UNFIT}")  # the first keeps escapes in step


def looks_like_json(content: bytes) -> bool:
    return re.match(rb'(?:\xef\xbb\xbf)?\s*+\{\s*+"', content) is not None


def as_yaml(content: bytes) -> bytes:
    """Anything but valid JSON stays as it is."""
    if not looks_like_json(content):
        return content
    try:
        text = content.decode("utf-8-sig")
        if (respelled := _DIFFERENT.sub(_respell, text)) == text:
            return content
        json.loads(text)
    except (ValueError, RecursionError):
        return content
    return respelled.encode()


def _respell(found: re.Match[str]) -> str:
    if found[0] == "\\\\":
        return found[0]
    letter = json.loads(f'"{found[0]}"')
    return f"\\U{ord(letter):08x}"
