"""Word lists. They are English; codes, letters and users' own keys work in any language."""


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


NUMBERS = _words(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
)
ORDINALS = _words("first second third fourth fifth sixth seventh eighth ninth tenth")

# The stems that "-er" and "-est" are added to.
GRADED = _words(
    """bigg bright clos dark deep earli farth fast few furth great heavi high larg lat light long
    low narrow near new old short slow small strong tall thick thinn weak wid young"""
)

# Words that are never an answer or the name of a thing.
ORDINARY = frozenset(
    _words(
        """a about above actually after again all also am an and another answer any anything
        apologies appears are as at be because been before behind being below beside best between
        blank blurry both but by can cannot choice clear clearly clue clues code combination
        correct could d did digit digits do does done each either else empty every everything
        final find first fits following follows for found from given go goes had has have he hello
        here hi hidden hmm how however i idea if illegible image images impossible in incorrect
        indeed inside instead into is it item its just know left let letter letters like likely ll
        long look looks m may maybe me might missing more most must my n near need needed neither
        next nil no none nor not nothing now null number numbers object obvious of off ok okay on
        one only onto or order other our out over password perhaps picture please possibly
        probably prop put re really reasoning right s scene scenes see seems sequence shall she
        should shown shows simple since so solution some something sorry step still sure t take
        than thanks that the their them then there therefore these they think this those through
        thus to too try unable unavailable uncertain unclear under undetermined unknown unreadable
        unsure up us use used uses using ve very visible void wait was we well were what when
        where which while who why will with would written wrong yes yet you your"""
    )
)

# Words that say what a thing looks like. A row of them describes a clue and lists no guesses.
DESCRIPTIVE = frozenset(
    _words(
        """black blue brown gold gray green grey orange pink purple red silver white yellow
        circle circles cross crosses diamond diamonds heart hearts square squares star stars
        triangle triangles big small large tall short largest smallest top middle bottom centre
        center up down"""
    )
    + NUMBERS
    + ORDINALS
)

NO_ANSWER = _words("answer nil no none null sorry unclear unknown unreadable unsure yes")

# Things found in most rooms. With the generated props, they show up a reply that names everything.
FURNISHINGS = _words(
    """bag bed bench bin board book bookcase bookshelf bottle box cabinet calendar candle carpet
    chair chest clock computer couch cup cupboard curtain desk door drawer fan fireplace fridge
    globe hammer key keyboard keypad knife ladder lamp laptop lock locker map mirror monitor note
    oven padlock painting phone piano pillow pipe plant poster printer projector radio rope rug
    safe screwdriver shelf sink sofa speaker statue table television trophy tv vase vent wardrobe
    whiteboard window"""
)
