"""The words that settle whether a full stop ends a sentence, by language.

The libraries know each language's everyday abbreviations. These lists add the legal ones. An abbreviation is
listed without its last full stop, and matches in any case unless it is listed with a capital.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lexicon:
    leading: frozenset[str] = frozenset()
    """Abbreviations that belong to what follows, and so end no sentence: "v.", "Mr."."""

    abbreviations: frozenset[str] = frozenset()
    """Abbreviations that end a sentence only before an opener: "Inc.", "art."."""

    openers: frozenset[str] = frozenset()
    """Words that have a capital only at the start of a sentence."""

    connectives: frozenset[str] = frozenset()
    """Words that no line ends with unless its sentence goes on."""

    dotted_ordinals: bool = False
    """Whether "3." means "third"."""

    def is_leading(self, token: str) -> bool:
        return token in self.leading or token.lower() in self.leading

    def is_abbreviation(self, token: str) -> bool:
        """Whether a token, without its last full stop, is listed or has the shape of an abbreviation."""
        last = token.rpartition(".")[2]
        return (
            token in self.abbreviations
            or token.lower() in self.abbreviations
            or self.is_leading(token)
            or (len(token) == 1 and token.isalpha())
            # "U.S.C" and "D.Mass", but not "example.org".
            or (last != token and last.isalpha() and (len(last) < 3 or last.istitle()))
        )


def _lexicon(
    leading: str, abbreviations: str, openers: str, connectives: str, dotted_ordinals: bool = False
) -> Lexicon:
    lists = (f"{leading} {_LEADING_EVERYWHERE}", f"{abbreviations} {_EVERYWHERE}", openers, connectives)
    words = [frozenset(each.split()) for each in lists]
    return Lexicon(words[0], words[1], words[2], words[3], dotted_ordinals)


_LEADING_EVERYWHERE = "v vs cf Dr DR Prof"
_EVERYWHERE = "art arts p pp n nr etc cit ibid vol ed"

_LEXICONS = {
    "en": _lexicon(
        leading="e.g i.e viz rel nom Mr MR Mrs MRS Ms Messrs Mme Drs Hon Sgt Lt Capt Pvt Cpl Smt Shri",
        abbreviations="""
            no nos s ss sec secs subsec subsecs sub subd subds subch para paras par pars cl cls ch chs chap
            pt pts pg pgs nn fn r rr reg regs sch sched fig figs col cols l ll op eds vols supp app ex exh
            exs doc dkt tr cert al seq approx appx ca est pl pls def defs aff amend ann rev repr dist div
            dept inc corp co cos ltd bros jr sr st ft mt lb lbs oz tit stat cir ct crim civ const rs jan feb
            mar apr jun jul aug sep sept oct nov dec Am Br Cal Cong Dep Fed Gen Gov Mot Mem Opp Pet Pub Rep
            Resp Sen Sess Summ Vet Decl Compl Evid Proc
        """,
        openers="""
            A Accord Accordingly Additionally After Again All Also Although An And Another Any As At Based
            Because Before Both But By Cf Compare Consequently Despite During Each Even Finally First For
            From Further Furthermore Given He Hence Her Here His How However I Ibid Id If In Indeed Instead
            It Its Likewise Many Moreover Most Neither Nevertheless No Nonetheless Nor Not Nothing On Once
            Only Our Pursuant Rather See She Similarly Since So Some Specifically Such That The Their Then
            There Thereafter Therefore These They This Those Though Thus To Under Unlike Upon We What When
            Where Whether While Why With Without Yet You
        """,
        connectives="a an and as at between by for from in is of on or that the to under was which with",
    ),
    "de": _lexicon(
        leading="vgl bzw gem z.b d.h i.v.m i.s.d i.s.v i.d.f sog ggf insb inkl zzgl bzgl einschl ca lt hr",
        abbreviations="""
            abs abschn Alt anl anm aufl az bd bekl beschl bgbl bl buchst drucks drs einf einl f ff fn halbs
            hrsg hs kap kl lit mio mrd nrn rdn rdnr rn rs rspr rz slg st str tz u unterabs urt usw verf
            vorbem ziff zit entsch erw jan feb aug sept okt nov dez co
        """,
        openers="""
            Aber Allerdings Als Am An Auch Auf Aus Bei Da Dabei Daher Damit Danach Das Dass Dem Den Denn Der
            Die Dies Diese Dieser Dieses Ein Eine Er Es Für Gegen Hier Im In Insoweit Mit Nach Sie Soweit
            Vgl Wenn Wir Zu Zudem Zwar
        """,
        connectives="das dem den der des die eine einer für im mit oder und vom von zum zur",
        dotted_ordinals=True,
    ),
    "fr": _lexicon(
        leading="M MM Mme Mmes Mlle Me c",
        abbreviations="""
            al ass aff bull cass ch chron civ com comm concl cons const crim déc éd gaz obs ord pal pén plén
            préc pr proc rec req rev s sect soc somm spéc suiv t trav trib janv févr avr juill sept oct nov
        """,
        openers="""
            Ainsi Attendu Au Ce Cependant Ces Cette Considérant Dans Dès Elle Elles En Il Ils L La Le Les
            Mais Or Par Pour Selon Si Sur Toutefois Un Une Vu
        """,
        connectives="à au aux de des du en et la le les ou par pour que sur",
    ),
    "es": _lexicon(
        leading="Sr Sra Sres Srta Dra D Dª Dña Excmo Excma Ilmo Ilma Lic cfr vid",
        abbreviations="""
            apdo aptdo cap cía disp exp expte fj fol inc núm núms pág págs párr rec sec sent ss ud
        """,
        openers="""
            Así Con Contra Dicha Dicho El En Es Esta Este La Las Lo Los No Para Por Se Según Si Sin Un Una
        """,
        connectives="al con de del el en la las los para por que y",
    ),
    "it": _lexicon(
        leading="sig sigg sig.ra dott dott.ssa avv on ing cfr c.d",
        abbreviations="""
            app artt c cass civ co cod cons cost d.lgs doc ecc l lav lett lgs nn ord pag pagg par pen proc
            reg rv segg sent sez ss trib un
        """,
        openers="""
            Con Gli I Il In Inoltre L La Le Lo Ma Ne Nel Nella Non Per Pertanto Questa Si Tale Tuttavia Una
        """,
        connectives="che con da del dell della di e il in la per",
    ),
    "nl": _lexicon(
        leading="mr mrs dr drs prof ir dhr mevr mw vgl bijv o.a d.d i.v.m m.b.t t.a.v jo resp",
        abbreviations="artt blz bijl enz hfdst jl m.nt nrs nt pag par prod r.o ro rb rov stb stcrt trb",
        openers="""
            Bij Daarom Dat De Deze Die Dit Een Er Het Hij In Met Na Nu Ook Op Uit Volgens Voor Zie Zij
        """,
        connectives="aan dat de een en het in met of op te van voor",
    ),
    "pt": _lexicon(
        leading="Sr Sra Srs Dra Exmo Exma Des Min Rel Cons cfr",
        abbreviations="ac al ag cap cód dec doc fl fls inc j ltda n.º nº núm pág págs par proc rec segs ss",
        openers="A As Assim Com Contudo Em Esta Este Mas Na Não No O Os Para Pelo Por Se Segundo Um Uma É",
        connectives="ao com da das de do dos e em na no para pelo por que",
    ),
}

_OTHER = _lexicon("", "", "", "")


def lexicon_for(language: str) -> Lexicon:
    return _LEXICONS.get(language, _OTHER)
