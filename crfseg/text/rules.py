"""The rules, which find the spans that stay whole in one pass. See docs/reference/rules.md.

Each `*_end` function takes the position where its span would start and returns where it ends, or
that same position if there is none. Time is linear because whatever looks ahead either keeps what
it has read, or reads a bounded stretch, or stops at the character that could send it ahead again.
"""

import cython
from cython.cimports.crfseg.support.kernels import Size
from cython.cimports.crfseg.text.marker import CUT, FREE, JOIN, Marker

from crfseg.text.characters import Category, ascii_forms, categories, scripts, viramas

Text = cython.struct(
    chars=cython.pointer[cython.const[cython.Py_UCS4]],
    length=cython.Py_ssize_t,
    gaps=cython.p_schar,
)
TextPointer = cython.typedef(cython.pointer[Text])
# What a span of letters, digits and separators has held so far.
Span = cython.struct(
    start=cython.Py_ssize_t,
    part=cython.Py_ssize_t,  # where the last run of letters and digits starts
    end=cython.Py_ssize_t,
    letters=cython.Py_ssize_t,
    digits=cython.Py_ssize_t,
    points=cython.Py_ssize_t,
    colons=cython.Py_ssize_t,
    slashes=cython.Py_ssize_t,
    links=cython.Py_ssize_t,  # separators of any sort
)
SpanPointer = cython.typedef(cython.pointer[Span])

CATEGORIES = cython.declare(cython.const[cython.uchar][::1], categories())
ASCII_FORMS = cython.declare(cython.const[cython.uchar][::1], ascii_forms())
SCRIPTS = cython.declare(cython.const[cython.uchar][::1], scripts())
VIRAMAS = cython.declare(cython.const[cython.uchar][::1], viramas())

HAN = cython.declare(cython.int, Category.HAN)
PUNCTUATION = cython.declare(cython.int, Category.PUNCTUATION)
SYMBOL = cython.declare(cython.int, Category.SYMBOL)
SPACE = cython.declare(cython.int, Category.SPACE)
DIGIT = cython.declare(cython.int, Category.DIGIT)
LETTER = cython.declare(cython.int, Category.LETTER)
SYLLABLE = cython.declare(cython.int, Category.SYLLABLE)
INDEX = cython.declare(cython.int, Category.INDEX)
MARK = cython.declare(cython.int, Category.MARK)
PREFIX = cython.declare(cython.int, Category.PREFIX)
PICTOGRAPH = cython.declare(cython.int, Category.PICTOGRAPH)
FLAG_HALF = cython.declare(cython.int, Category.FLAG_HALF)
MIDDLE_DOT = cython.declare(cython.int, Category.MIDDLE_DOT)
LONG_MARK = cython.declare(cython.int, Category.LONG_MARK)

LONGEST_IPV6 = cython.declare(cython.int, 45)


@cython.cclass
class Whitespace(Marker):
    """A marker that makes each run of whitespace one token."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mark(
        self,
        chars: cython.pointer[cython.const[cython.Py_UCS4]],
        length: cython.Py_ssize_t,
        gaps: cython.p_schar,
    ) -> cython.int:
        at: Size
        after_space: cython.bint = False
        for at in range(length):
            space: cython.bint = CATEGORIES[chars[at]] == SPACE
            if at and (space or after_space):
                gaps[at] = JOIN if space and after_space else CUT
            after_space = space
        return 0


@cython.cclass
class Rules(Marker):
    """A marker that leaves free only the gaps beside a Chinese character that a model decides."""

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def mark(
        self,
        chars: cython.pointer[cython.const[cython.Py_UCS4]],
        length: cython.Py_ssize_t,
        gaps: cython.p_schar,
    ) -> cython.int:
        whole = cython.declare(Text)
        whole.chars, whole.length, whole.gaps = chars, length, gaps
        text: TextPointer = cython.address(whole)
        table: cython.pointer[cython.const[cython.uchar]] = cython.address(CATEGORIES[0])
        at: Size = 0
        end: Size
        category: cython.int
        loose: cython.bint = False
        # 0 where what came last may share a word with a Chinese character after it, else 1.
        closed: cython.int = 1
        while at < length:
            category = table[chars[at]]
            # HAN is 0 and PUNCTUATION 1, so most of a text passes here without a branch.
            while category <= 1:
                gaps[at] = CUT & -(closed | category)
                closed = category
                at += 1
                if at == length:
                    return 0
                category = table[chars[at]]
            before: cython.int = table[chars[at - 1]] if at else SPACE
            if category == SPACE:
                gaps[at] = JOIN if before == SPACE and at else CUT
                closed = 1
                at += 1
                continue
            if before == SPACE and category in (LETTER, DIGIT):
                # Most Latin text is plain words and numbers between spaces.
                gaps[at] = CUT
                end = at + 1
                while end < length and table[chars[end]] == category:
                    end += 1
                if end == length or table[chars[end]] == SPACE:
                    join(text, at, end)
                    at = end
                    continue
            if category == MARK and before != SPACE:
                gaps[at] = JOIN
                at += 1
                continue
            after_han: cython.bint = not closed and before in (HAN, MARK)
            gaps[at] = CUT
            if category == MIDDLE_DOT and after_han and category_at(text, at + 1) == HAN:
                gaps[at] = FREE
                at += 1
                continue
            if category == LONG_MARK and at and chars[at - 1] == chars[at]:
                gaps[at] = FREE
            loose = False
            end = span_end(text, at, cython.address(loose))
            # 第1 may be a word, but no word ends in a decimal or a sign.
            if (
                loose
                and after_han
                and category_end(text, at, category) == end
                and category != SYMBOL
            ):
                gaps[at] = FREE
            if category in (LETTER, SYLLABLE) and follows_virama(text, at):
                gaps[at] = JOIN
            join(text, at, end)
            closed = not loose
            at = end
        return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def span_end(text: TextPointer, at: Size, loose: cython.pointer[cython.bint]) -> Size:
    """The end of a span, which is never empty. Sets `loose` for a plain number or one letter."""
    end: Size = at
    while category_at(text, at) == PREFIX and category_at(text, at + 1) != SPACE:
        at += 1
    category: cython.int = category_at(text, at)
    if category in (LETTER, DIGIT):
        return word_end(text, at, loose)
    if category == SYMBOL:
        return symbol_end(text, at, loose)
    if category == SYLLABLE:
        end = at + 1
        while category_at(text, end) == MARK or (
            category_at(text, end) == SYLLABLE
            and SCRIPTS[text.chars[end]] == SCRIPTS[text.chars[at]]
        ):
            end += 1
        loose[0] = end == at + 1
        return end
    if category == PICTOGRAPH:
        end = category_end(text, at + 1, MARK)
        while text.chars[end - 1] == "\u200d" and category_at(text, end) == PICTOGRAPH:
            end = category_end(text, end + 1, MARK)
        return end
    if category == FLAG_HALF and category_at(text, at + 1) == FLAG_HALF:
        return at + 2
    return at + 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def symbol_end(text: TextPointer, at: Size, loose: cython.pointer[cython.bint]) -> Size:
    sign: cython.Py_UCS4 = form_at(text, at)
    end: Size = at
    if sign == "@":
        end = email_end(text, at)
    elif sign == ":":
        end = ipv6_end(text, at)
    elif sign in "+-" and is_sign(text, at):
        end = word_end(text, at + 1, loose)
    elif sign in ".-":
        while char_at(text, end) == text.chars[at]:
            end += 1
    return max(end, at + 1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def follows_virama(text: TextPointer, at: Size) -> cython.bint:
    """A virama draws the next consonant into its cluster, even where it follows no letter."""
    while at > 0 and not VIRAMAS[text.chars[at - 1]] and category_at(text, at - 1) == MARK:
        at -= 1
    return at > 0 and VIRAMAS[text.chars[at - 1]]


# Words and numbers


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def word_end(text: TextPointer, start: Size, loose: cython.pointer[cython.bint]) -> Size:
    """The end of runs of letters and digits, with the separators that link them."""
    whole = cython.declare(Span)
    span: SpanPointer = cython.address(whole)
    span.start = start
    span.letters = span.digits = span.points = span.colons = span.slashes = span.links = 0
    read_part(text, span, start)
    end: Size
    if form_at(text, span.end) == ":":
        end = ipv6_end(text, start)
        if end > start:
            return end
    while form_at(text, span.end) != " ":
        if span.letters + span.links == 0:
            end = thousands_end(text, start, span.end)
            if end > span.end:
                span.links += 1
                read_part(text, span, end - 3)
        if not is_link(text, span):
            break
        link: cython.Py_UCS4 = form_at(text, span.end)
        span.links += 1
        span.points += link == "." or category_at(text, span.end) == MIDDLE_DOT
        span.colons += link == ":"
        span.slashes += link == "/"
        read_part(text, span, span.end + 1)
    end = suffix_end(text, span)
    if end == span.end and span.letters:
        loose[0] = span.letters == 1 and span.digits == 0
    elif end == span.end:
        loose[0] = span.links == span.points and span.points <= 1
    return end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def read_part(text: TextPointer, span: SpanPointer, at: Size) -> cython.void:
    span.part = at
    while True:
        category: cython.int = category_at(text, at)
        if category not in (LETTER, DIGIT, INDEX, MARK):
            break
        end: Size = category_end(text, at, category)
        span.letters += (end - at) * (category in (LETTER, INDEX))
        span.digits += (end - at) * (category == DIGIT)
        at = end
    span.end = at


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_link(text: TextPointer, span: SpanPointer) -> cython.bint:
    """Whether the character at the span's end ties it to the letters or digits that follow."""
    at: Size = span.end
    following: cython.int = category_at(text, at + 1)
    if following not in (LETTER, DIGIT):
        return False
    link: cython.Py_UCS4 = form_at(text, at)
    if link in "_&" or text.chars[at] in "\xad\u2060":
        return link != "&" or (span.letters > 0 and following == LETTER)
    if text.chars[at] == "—":  # typed for a hyphen in CD—ROM and MD—90, but a dash between words
        lower: cython.bint = is_lower(form_at(text, at - 1)) or is_lower(form_at(text, at + 1))
        return "A" <= form_at(text, span.start) <= "Z" and not lower
    if link == "'":
        return following == LETTER
    if following == DIGIT and category_at(text, at - 1) == DIGIT:
        return is_number_link(text, span)
    if link == ".":
        return not is_list_number(text, span)
    if link == "+":
        return (
            following == DIGIT
            and form_at(text, at - 1) in "eE"
            and span.letters == 1 <= span.digits
        )
    return link == "-" or (
        text.chars[at] == "·" and text.chars[at - 1] == "l" == text.chars[at + 1]
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_number_link(text: TextPointer, span: SpanPointer) -> cython.bint:
    """`is_link`, between two digits."""
    at: Size = span.end
    link: cython.Py_UCS4 = form_at(text, at)
    end: Size = category_end(text, at + 1, DIGIT)
    digits: Size = end - at - 1
    if link == "." or category_at(text, at) == MIDDLE_DOT:
        return True
    if link == "/":
        return span.letters == 0
    if link == ":":
        if span.letters:
            return digits == 2
        # A full-width colon between narrow digits is a time or a score, or else ends a label.
        return digits <= 2 or text.chars[at] != "：" or not is_ascii(text.chars[at - 1])
    if link == "+":  # a time zone
        return span.letters > 0 and span.colons > 0
    if link == "-":
        # Between times, decimals or dates, a hyphen marks a range.
        if span.letters or (span.points > 1 and digits <= 2 and form_at(text, end) not in "./"):
            return True
        continues: cython.bint = form_at(text, end) in ".:" and category_at(text, end + 1) == DIGIT
        return span.points + span.colons + span.slashes == 0 and not continues
    return False


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_list_number(text: TextPointer, span: SpanPointer) -> cython.bint:
    """Tells `1.Python` and `2.www.a.cn` from `58.com` and `3.x`."""
    if span.letters or span.links or span.digits > 2:
        return False
    at: Size = span.end + 1
    return (
        not is_lower(form_at(text, at))
        or category_end(text, at, LETTER) - at > 3
        or spells(text, at, "www")
    )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def thousands_end(text: TextPointer, start: Size, at: Size) -> Size:
    """The groups of three that follow the digits from `start` to `at`."""
    if at - start > 3 or form_at(text, at) != "," or form_at(text, start) == "0":
        return at
    comma: cython.Py_UCS4 = text.chars[at]
    end: Size = at
    padded: cython.bint = False
    # Narrow digits around a full-width comma are a list, unless they look too little like one.
    doubtful: cython.bint = comma == "，" and is_ascii(text.chars[start])
    while char_at(text, end) == comma and category_end(text, end + 1, DIGIT) == end + 4:
        padded |= text.chars[end + 1] == "0"
        if doubtful and at - start == 3 and not padded:
            return at
        end += 4
    return at if doubtful and not padded and end - at < 8 else end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_sign(text: TextPointer, at: Size) -> cython.bint:
    """Whether a plus or minus belongs to the number after it, and not between two things."""
    if category_at(text, at + 1) != DIGIT:
        return False
    end: Size = category_end(text, at + 1, DIGIT)
    if text.chars[at] == "+" and category_at(text, end) == LETTER:
        return False
    if at == 0:
        return True
    if category_at(text, at - 1) == HAN:  # not in 5日-2月 or 10万元-20万元
        if at > 1 and category_at(text, at - 2) == DIGIT:
            return text.chars[at - 1] in "到至或和与與为為是"
        if at > 2 and category_at(text, at - 3) == DIGIT and category_at(text, at - 2) == HAN:
            while form_at(text, end) in ".," and category_at(text, end + 1) == DIGIT:
                end = category_end(text, end + 1, DIGIT)
            return char_at(text, end) != text.chars[at - 2]
        return category_at(text, end) != LETTER
    if is_alphanumeric(text, at - 1) or category_at(text, at - 1) == INDEX:
        return False
    return form_at(text, at - 1) not in "%)]+" and text.chars[at - 1] not in "°℃℉"


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def suffix_end(text: TextPointer, span: SpanPointer) -> Size:
    """What may follow a span's last letter or digit: `%`, `++`, or the rest of an address."""
    at: Size = span.end
    sign: cython.Py_UCS4 = form_at(text, at)
    if sign == "%":
        return at + (category_at(text, at - 1) == DIGIT)
    if sign in "+#":
        if at - span.start > 1 or not span.letters:
            return at
        if sign == "#":
            return at + (not is_alphanumeric(text, at + 1))
        return at + 2 if form_at(text, at + 1) == "+" else at
    if sign not in ":/?":
        return at
    wide: cython.bint = not is_ascii(text.chars[at - 1])
    if span.letters and spells(text, at, "://"):
        return path_end(text, host_end(text, at + 3, wide), wide)
    if not is_host(text, span):
        return at
    if sign == ":" and category_at(text, at + 1) == DIGIT:
        at = category_end(text, at + 1, DIGIT)
    return path_end(text, at, wide)


# Addresses. Full-width signs belong to one only if its letters are full-width too.


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_host(text: TextPointer, span: SpanPointer) -> cython.bint:
    """Whether a span is an IPv4 address or a domain, which `Node.js` is not."""
    if not span.letters:
        return span.points == 3
    suffix: Size = span.end - span.part
    if not span.points or suffix < 2 or category_end(text, span.part, LETTER) != span.end:
        return False
    if spells(text, span.start, "www."):
        return True
    capitalised: cython.bint = "A" <= form_at(text, span.start) <= "Z"
    return is_lower(form_at(text, span.part)) and (suffix > 2 or not capitalised)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def host_end(text: TextPointer, at: Size, wide: cython.bint) -> Size:
    """A URL's user, host and port."""
    end: Size = at
    if char_at(text, at) == "[":
        close: Size = ipv6_end(text, at + 1)
        if close > at + 1 and char_at(text, close) == "]":
            at = end = close + 1
    while True:
        if is_alphanumeric(text, at):
            end = at + 1
        elif url_sign_at(text, at, wide) not in ".-_:@%":
            return end
        at += 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def path_end(text: TextPointer, at: Size, wide: cython.bint) -> Size:
    """A URL's path, query and fragment, less the punctuation of the sentence around it."""
    end: Size = at
    depth: Size = 0
    if url_sign_at(text, at, wide) not in "/?#":
        return at
    while True:
        sign: cython.Py_UCS4 = url_sign_at(text, at, wide)
        if is_alphanumeric(text, at) or sign in "/=_-~+%&$":
            end = at + 1
        elif sign in "([":
            depth += 1
        elif sign in ")]" and depth:
            depth -= 1
            end = at + 1
        elif sign in ",;|":
            another: cython.bint = spells(text, at + 1, "http") or spells(text, at + 1, "www.")
            if another or not is_ascii(text.chars[at]):
                return end
        elif sign not in ".:!?#@*'":
            return end
        at += 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def email_end(text: TextPointer, at: Size) -> Size:
    """The end of the e-mail address around an `@`. Also joins its name, which lies behind."""
    if at == 0 or not (is_alphanumeric(text, at - 1) or form_at(text, at - 1) in "_-+"):
        return at
    end: Size = at
    ahead: Size = at + 1
    dotted: cython.bint = False
    while is_alphanumeric(text, ahead):
        while is_alphanumeric(text, ahead) or form_at(text, ahead) == "-":
            ahead += 1
            if dotted and is_alphanumeric(text, ahead - 1):
                end = ahead
        if form_at(text, ahead) != ".":
            break
        dotted = True
        ahead += 1
    if end == at:
        return at
    start: Size = at
    behind: Size = at - 1
    while behind >= 0:
        sign: cython.Py_UCS4 = form_at(text, behind)
        if is_alphanumeric(text, behind) or sign == "_":
            start = behind
        elif sign not in ".-+%'" or (sign == "." and form_at(text, behind + 1) == "."):
            break
        behind -= 1
    if text.gaps[start] == FREE:
        text.gaps[start] = CUT
    join(text, start, at + 1)
    return end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def ipv6_end(text: TextPointer, start: Size) -> Size:
    """The end of an IPv6 or MAC address."""
    at: Size = start
    end: Size = start
    group: cython.int = 0
    colons: cython.int = 0
    shortened: cython.bint = False
    numeric: cython.bint = False
    if form_at(text, start) == ":" and form_at(text, start + 1) != ":":
        return start
    while at - start <= LONGEST_IPV6:
        sign: cython.Py_UCS4 = form_at(text, at)
        if "0" <= sign <= "9" or "a" <= sign <= "f" or "A" <= sign <= "F":
            numeric |= sign <= "9"
            group += 1
            end = at + 1
        elif sign == ":" and form_at(text, at + 1) == ":" and not shortened:
            shortened = True
            group = 0
            at += 1
            end = at + 1
        elif sign in ":." and group and (sign == ":" or category_at(text, at + 1) == DIGIT):
            colons += sign == ":"
            group = 0
        else:
            valid: cython.bint = numeric and (shortened or colons >= 5)
            touches: cython.bint = is_alphanumeric(text, end) and end == at
            return end if valid and not touches else start
        if group > 4:
            break
        at += 1
    return start


# Reading the text. Past its end lies whitespace.


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def char_at(text: TextPointer, at: Size) -> cython.Py_UCS4:
    if at < text.length:
        return text.chars[at]
    return " "


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def category_at(text: TextPointer, at: Size) -> cython.int:
    category: cython.int = CATEGORIES[char_at(text, at)]
    if category == DIGIT and char_at(text, at + 1) in "\ufe0f\u20e3":  # a keycap emoji
        return PUNCTUATION
    return category


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def form_at(text: TextPointer, at: Size) -> cython.Py_UCS4:
    return ASCII_FORMS[char_at(text, at)]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def url_sign_at(text: TextPointer, at: Size, wide: cython.bint) -> cython.Py_UCS4:
    return form_at(text, at) if wide else char_at(text, at)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_alphanumeric(text: TextPointer, at: Size) -> cython.bint:
    category: cython.int = category_at(text, at)
    return category in (LETTER, DIGIT) or (
        category == MARK and at > 0 and category_at(text, at - 1) == LETTER
    )


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_ascii(sign: cython.Py_UCS4) -> cython.bint:
    return sign <= "\x7f"


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_lower(sign: cython.Py_UCS4) -> cython.bint:
    return "a" <= sign <= "z"


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def category_end(text: TextPointer, at: Size, category: cython.int) -> Size:
    end: Size = at
    while end < text.length and CATEGORIES[text.chars[end]] == category:
        end += 1
    # Only the last of a run of digits can be a keycap.
    return end - (end > at and category_at(text, end - 1) != category)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def spells(text: TextPointer, at: Size, word: cython.p_const_char) -> cython.bint:
    """Whether the lower-case `word` stands here, in any case and width."""
    offset: Size = 0
    while word[offset]:
        if cython.cast(cython.int, form_at(text, at + offset)) | 0x20 != word[offset]:
            return False
        offset += 1
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def join(text: TextPointer, start: Size, end: Size) -> cython.void:
    gaps: cython.p_schar = text.gaps
    at: Size
    for at in range(start + 1, end):
        gaps[at] = JOIN
