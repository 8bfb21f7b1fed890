"""Words for emoji and emoticons, which the encoders' vocabularies hardly know."""

import unicodedata

_GLOSSES = {
    "love": "😍 🥰 😘 😻 ❤ ♥ 💕 💖 💗 💓 💞 💙 💚 💛 💜 🧡 🤍 🫶 <3",
    "happy": "😀 😃 😄 😁 😊 ☺ 🙂 😌 🤗 😇 :) :-) =) :] :d :-d ;) ;-) (: ^_^ :))",
    "great": "👍 👌 👏 🙌 💯 🎉 🥳 🤩 😎 🏆",
    "delicious": "😋 🤤",
    "funny": "😂 🤣 😆 xd",
    "sad": "😞 😔 😢 😭 ☹ 🙁 😟 😥 😿 💔 :( :-( =( :'( :(( </3",
    "angry": "😠 😡 🤬 😤 👿 🖕 >:(",
    "annoyed": "🙄 😒 😑 😕 😩 😫 😖 😣 🤦 :/ :-/ -_-",
    "disgusting": "🤮 🤢 💩",
    "bad": "👎",
}
_GLOSS = {face: word for word, faces in _GLOSSES.items() for face in faces.split()}


def spell_out(form: str) -> str:
    """Return a word for a common face, the Unicode name of another symbol, or else the form."""
    if form in _GLOSS:
        return _GLOSS[form]
    if len(form) == 1 and unicodedata.category(form) == "So":
        return unicodedata.name(form, form).lower()
    return form
