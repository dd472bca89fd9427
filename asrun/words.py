"""What asrun itself says to readers. Chinese and Persian are model-translated."""

_WORDS = {
    "en": {
        "claim": "Checked when this page was built:",
        "section": "Section",
        "version": "Version",
        "title": "Title",
        "sections": "Sections and versions",
        "promise": "The same ID and version always mean the same results.",
        "provenance": "Where these results come from",
        "files": "Files read, with the start of each SHA-256 hash",
        "software": "Software",
        "outdated": "The original has changed since this page was translated.",
    },
    "zh": {
        "claim": "构建本页时已验证：",
        "section": "小节",
        "version": "版本",
        "title": "标题",
        "sections": "小节与版本",
        "promise": "编号和版本相同，结果就一定相同。",
        "provenance": "这些结果从何而来",
        "files": "读取的文件及其 SHA-256 哈希值的开头",
        "software": "软件",
        "outdated": "本页译出之后，原文已有改动。",
    },
    "fa": {
        "claim": "هنگام ساخت این صفحه بررسی شد:",
        "section": "بخش",
        "version": "نسخه",
        "title": "عنوان",
        "sections": "بخش‌ها و نسخه‌ها",
        "promise": "شناسه و نسخهٔ یکسان همیشه یعنی نتایج یکسان.",
        "provenance": "این نتایج از کجا آمده‌اند",
        "files": "فایل‌های خوانده‌شده، با آغاز هش SHA-256 هر کدام",
        "software": "نرم‌افزار",
        "outdated": "متن اصلی پس از ترجمهٔ این صفحه تغییر کرده است.",
    },
}


def words(language: str) -> dict[str, str]:
    """English stands in for a language that asrun does not have."""
    return _WORDS.get(language.replace("_", "-").partition("-")[0], _WORDS["en"])
