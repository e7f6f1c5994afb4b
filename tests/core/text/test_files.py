import os
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plenum.core.errors import BadInput
from plenum.core.text.files import decode, read_text

WORLD = "# Zürich 東京 🙂\nsecond line\n"


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_unicode_reads_the_same_with_any_mark_and_line_end(mark, encoding, end):
    assert decode((mark + WORLD.replace("\n", end)).encode(encoding), "f") == WORLD


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Café"),
        ("cp1252", "Questo è lento. " * 9),
        ("cp1252", "• Budget: 5 000 € – “firm”, 20 µs, ±3 °C"),
        ("cp1252", "Zürich, São Paulo, Málaga and Besançon"),
        ("cp1252", "Größere Änderungen müssen geprüft werden."),
        ("cp1252", "Où héberger les données à moindre coût ?"),
        ("cp1252", "Qual é a solução? Não há orçamento."),
        ("cp1252", "C’est l’été : « 5 € »"),
        ("cp1252", "„Tür“ für 5 €"),
        ("cp1252", "¿Qué año? “Sí”, 5 €"),
        ("cp1252", "„Gruß“"),
        ("iso8859-2", "Którą bazę danych wybrać, żeby obsłużyć większy ruch?"),
        ("cp1250", "Którą bazę danych wybrać, żeby obsłużyć większy ruch?"),
        ("cp1250", "Kterou databázi zvolíme, když očekáváme větší zátěž a příliš dotazů?"),
        ("cp1254", "Hangi veritabanını seçmeliyiz? Güvenliği ve işletim yükünü düşünün."),
        ("cp1251", "Какую базу данных выбрать для хранения событий аналитики?"),
        ("koi8-r", "Какую базу данных выбрать для хранения событий аналитики?"),
        ("cp1253", "Ποια βάση δεδομένων πρέπει να επιλέξουμε για τα συμβάντα;"),
        ("cp932", "分析イベントの保存にはどのデータベースを使うべきですか。"),
        ("gb18030", "我们应该选择哪一个数据库来存储用户的分析事件？"),
        ("big5", "我們應該選擇哪一個資料庫來儲存使用者的分析事件？"),
        ("cp949", "분석 이벤트를 저장하는 데 어떤 데이터베이스를 사용해야 할까요?"),
    ],
)
def test_legacy_encodings_are_read(encoding, text):
    assert decode(f"# Question\n{text}\n".encode(encoding), "f") == f"# Question\n{text}\n"


@pytest.mark.parametrize(
    "data",
    [
        "ok\nZürich 東京 ".encode() + b"caf\xe9",
        "ok\nДа".encode("cp1251"),
        "ok\nאיזה מסד נתונים לבחור".encode("cp1255"),
        "ok\nZürich’s café, größer".encode("mac-roman"),
        "ok\nGrößere Änderungen müssen".encode("cp850"),
    ],
)
def test_an_encoding_that_cannot_be_told_is_refused_with_its_line(data):
    with pytest.raises(BadInput, match=r"f:2: .*Save it as UTF-8"):
        decode(data, "f")


@pytest.mark.parametrize("data", [b"\x89PNG\r\n", b"%PDF-1.7\n", bytes(64), bytes(range(256)), b"text\x00 more text\n"])
def test_binary_data_is_refused(data):
    with pytest.raises(BadInput, match="binary"):
        decode(data, "f")


def test_what_is_not_a_readable_file_is_named_for_what_it_is():
    Path("notes.md").write_bytes(b"x" * 11)
    os.mkfifo("pipe")
    for name, cause in [("note.md", "Did you mean notes.md"), (".", "folder"), ("pipe", "pipe"), ("x" * 300, "long")]:
        with pytest.raises(BadInput, match=cause):
            read_text(Path(name))
    with pytest.raises(BadInput, match="the limit is 10 bytes"):
        read_text(Path("notes.md"), limit=10)
    assert read_text(Path("notes.md"), limit=11) == "x" * 11


@given(st.binary(max_size=200))
def test_any_bytes_give_clean_text_or_a_message(data):
    with suppress(BadInput):
        assert not set(decode(data, "f")) & {"\r", "\x00"}
