"""Numbers that are no results: versions, cross-references, identifiers, formulas and conventions.

The patterns are for text that `numbers.plain` has been through.
"""

import re

from asrun.versions.numbers import PERCENT

_MEASURES = r"""(?:
    acc|accuracy|auc|auroc|average|bleu|brier|entropy|error|f1|kappa|loss|mae|map|mean|median|mse
  | odds|perplexity|precision|rate|ratio|recall|rmse|rouge|score|sd|std|time|total|variance
)"""
_ENDING = r"(?:\u0654|\u200c?ی|\u200c?های)?"  # What joins a Persian noun to its number.
_PARTS = rf"""(?:
    \b(?a:algorithm|appendix|chapter|ch|corollary|definition|eqn?|equation|example|exercise|fig
      |figure|lemma|lesson|listing|part|problem|proposition|sec|section|step|table|theorem)s?\.?
  | §+ | 图|(?<![代发])表|公式|(?<![方模形])式
  | 定理|引理|定义|算法|附录|章节|练习|习题|示例|第
  | \b(?:شکل|جدول|بخش|فصل|معادله|رابطه|قضیه|تعریف|الگوریتم|پیوست|تمرین|مثال){_ENDING}
)"""
_PRODUCTS = rf"""(?:
    (?a:\b(?:version|release|ver\.|python|pypy|numpy|scipy|pandas|polars|matplotlib|seaborn
      |scikit-learn|sklearn|pytorch|torch|tensorflow|keras|jax|xgboost|lightgbm|transformers|spacy
      |mkdocs|asrun|pip|cuda|java|node|julia|ubuntu|debian|macos|ios|android|unicode|html|http|tls
      |usb|yaml|gpt|claude|gemini|llama|qwen|apache|[al]?gpl|mpl|licen[cs]e|cc0
      |cc[- ]by(?:[- ](?:nc|sa|nd))*))s?
  | 版本|پایتون|\b(?:نسخه|نسخۀ|ویرایش){_ENDING}
)"""
_ANY = rf"\d++(?:\.\d+)*+(?!{PERCENT})"
_DOTTED = rf"(?!0){_ANY}"
_AND_MORE = rf"""(?:
    (?:,\s{_DOTTED}){{0,9}},?\s?(?:and|or|to|through|&|和|与|或|至|到|و|یا|تا)\s?{_DOTTED}
  | \s?[-–/、]\s?{_DOTTED}
)*"""
_LEVEL = r"(?<![\d.])(?:50|68|80|89|9[0589]|99\.[579])[ ]?(?:%|per[ ]?cent|درصد)"
_ALPHA = r"(?<![\d.])(?:1|5|10)[ ]?(?:%|درصد)"
_KIND = r"(?:(?!(?:of|the|an?|and|or|in|on|at|with|its|but|for|accuracy)\b)[a-z'’-]+\s){0,2}"
_BOUND = r"(?:-?\d+(?:\.0)?|[-+]?∞)"

# Between dollar signs as Pandoc has it, so that "$5 or $6" is none.
FORMULA = re.compile(
    r"\$\$[^$]+\$\$|\$(?!\s)(?:[^$\n]|\n(?!\n))+(?<!\s)\$(?!\d)"
    r"|\\\((?:(?!\\[()]|\n\n)[\s\S])+\\\)|\\\[(?:(?!\\[\[\]]|\n\n)[\s\S])+\\\]"
)
_NAMES = re.compile(
    rf"""
      https?://[!-~]+ | (?<![\d.])10\.\d{{4,9}}/[!-~]+
    | arxiv[:\s]*\d{{4}}\.\d{{4,5}} | (?<![\d.])\d\d(?:0[1-9]|1[0-2])\.\d{{5}}(?!\d)
    | {_PARTS}\s?\(?{_DOTTED}{_AND_MORE}
    | {_PRODUCTS}[-\s]?(?:[<>=≥≤~]=?\s?)?{_ANY}(?:-[\d.]+b\b)?{_AND_MORE}
    | (?<![\d.]){_DOTTED}\s?(?:小?节|章|版)
    | {_LEVEL}[-\s]?(?:{_KIND}(?:confidence|credible|interval|band|quantile|ci|hdi|level)s?\b
                     | 的?\s?(?:[a-z]+\s?)?(?:置信|可信|区间) | اطمینان)
    | (?:(?:confidence|credible)\s(?:level|interval)s?(?:\s(?:of|is|at))?|置信(?:水平|度)[为是]?
        | (?:اطمینان|(?:بازه|فاصله){_ENDING}))\s?{_LEVEL}
    | {_ALPHA}\s?(?:significance|level\b|的?显著性)
    | (?:significance\slevel(?:\s(?:of|is))?|显著性水平[为是]?|سطح\sمعن[ای]\u200c?داری)\s?{_ALPHA}
    | (?!\(0,\d\d\))[\[({{]{_BOUND}(?:,\s?{_BOUND})+[\])}}]
    | (?<![a-z0-9_])(?!{_MEASURES}-?[\d.]*\.\d)[a-z][a-z0-9_]*+(?:-[a-z0-9_]+|(?<=\d)\.\d+)*+
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A capitalised word in the middle of a sentence, or one such as PyMC, then a likely version.
_UNKNOWN_PRODUCT = re.compile(
    rf"""
    (?<![A-Za-z])(?!(?i:{_MEASURES})\b)
    (?:(?:(?<=[^\W\d][ ])|(?<=[^\W\d]))[A-Z][a-z]+|[A-Z][a-z]+[A-Z][A-Za-z]*)
    [ ](?=(?:[1-9]|1\d)\.\d\d?(?!\d)){_ANY}
    """,
    re.VERBOSE,
)
_HEADING_NUMBER = re.compile(rf"(?mx)^[ ]*\#+[ ]*{_DOTTED}")


def blanked(text: str) -> str:
    """With a letter in place of each character of such a number, so that the rest stays put."""
    for pattern in (FORMULA, _HEADING_NUMBER, _UNKNOWN_PRODUCT, _NAMES):
        text = pattern.sub(lambda found: re.sub(r"\d", "n", found[0]), text)
    return text
