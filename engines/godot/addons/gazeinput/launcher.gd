## Starts a tracker if none answers, and again if it dies. One that was stopped on purpose stays stopped.

const Program = preload("program.gd")
const Settings = preload("settings.gd")
const TrackerState = preload("tracker_state.gd")
const ANSWER_S := 0.3
const RETRY_S := 1.0
const MOST_FAILURES := 5  # in a row; each may flash the camera
const SOUND_AFTER_S := 5.0

var trouble := ""

var _program: Program
var _wait_s := ANSWER_S
var _heard_for_s := 0.0
var _failures := 0
var _lost_races := 0


func update(delta: float, state: TrackerState) -> void:
	if state.is_heard:
		trouble = ""
		_wait_s = 0.0
		_heard_for_s += delta
		_failures = 0 if _heard_for_s > SOUND_AFTER_S else _failures
		return
	_heard_for_s = 0.0
	_wait_s -= delta
	if _wait_s > 0 or (_program and _program.is_running()):
		return
	if _program and not _program.has_succeeded():
		var has_port := "cannot listen" not in _program.cause()  # if not, another tracker is starting or stalled
		_failures += int(has_port)
		_lost_races = 0 if has_port else _lost_races + 1
		_wait_s = RETRY_S
		trouble = _program.cause() if has_port or _lost_races > MOST_FAILURES else trouble
	elif state.has_ended or (state.run and not state.camera and not Settings.value("source")):
		trouble = state.message if state.has_ended else "The tracker has gone"  # no camera in the place of a file
	elif _failures < MOST_FAILURES:
		_program = Program.new("serve", ["--for-game"] + flags(state))
		return
	_program = null


## For a tracker like the last one.
static func flags(state: TrackerState) -> Array:
	var found := ["--port=%d" % Settings.value("port")]
	if state.camera:
		return found + ["--source=" + state.camera, "--player=" + state.player]
	var source: String = Settings.value("source")
	return found + (["--source=" + ProjectSettings.globalize_path(source)] if source else [])
