from anima_desktop.runtime import notices
from anima_models.embedding import MODEL_FILE, REPO, TOKENIZER_FILE

VOICE = "smollm2-360m"


def test_nothing_is_downloaded_without_consent(held_hub, runtime, inbox):
    runtime.use_voice(VOICE).result()
    runtime.warm()
    assert runtime.send("Hello there.").replied.result().voice == "plain"
    assert inbox.of(notices.VoiceState)[-1] == notices.VoiceState(VOICE, "absent")
    assert not held_hub.asked


def test_the_plain_voice_speaks_until_the_download_is_whole(held_hub, runtime, inbox):
    held_hub.files[".gguf"] = b"GGUF" + bytes(5000)
    runtime.use_voice(VOICE, download=True)
    assert inbox.next(notices.Downloading).total == 5004
    reply = runtime.send("Hello there.").replied.result()
    assert (reply.voice, reply.trouble) == ("plain", "")
    held_hub.release.set()
    inbox.next(notices.VoiceState, name=VOICE, state="ready")
    assert runtime.voices.speaker().name == VOICE


def test_a_download_that_broke_off_resumes_at_the_next_start(held_hub, start, inbox, offline_models):
    with start() as runtime:
        runtime.use_voice(VOICE).result()
    (offline_models / "voices" / f"{VOICE}.unfinished").mkdir()
    held_hub.files[".gguf"] = b"GGUF" + bytes(5000)
    held_hub.release.set()
    start()
    assert inbox.next(notices.VoiceState, name=VOICE, state="ready")


def test_with_no_network_a_download_says_so(runtime, inbox):
    runtime.use_voice(VOICE, download=True)
    assert "Cannot reach" in inbox.next(notices.Trouble).cause
    assert runtime.send("Hello there.").replied.result().voice == "plain"


def test_no_reply_waits_for_the_embedder(held_hub, start, inbox, offline_models, embedder_folder):
    held_hub.files = {name: (embedder_folder / REPO / name).read_bytes() for name in (MODEL_FILE, TOKENIZER_FILE)}
    (offline_models / "files").unlink()
    runtime = start()
    assert not held_hub.asked
    assert runtime.send("I repotted the fern this morning.").replied.result().reply
    held_hub.release.set()
    runtime.embedder_patience_s = 60
    runtime.close()
    assert (offline_models / "files" / REPO / MODEL_FILE).is_file()


def test_a_damaged_embedder_stops_no_reply(start, inbox, offline_models):
    (offline_models / "files").unlink()
    (offline_models / "files" / REPO / "onnx").mkdir(parents=True)
    for name in (MODEL_FILE, TOKENIZER_FILE):
        (offline_models / "files" / REPO / name).write_text("damaged")
    runtime = start()
    assert all(runtime.send(text).replied.result().reply for text in ("I like ferns.", "And moss."))
