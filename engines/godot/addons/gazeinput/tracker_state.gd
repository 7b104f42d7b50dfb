## What the tracker has said. Gestures are read from the counts that every sample repeats, so none is lost.

signal gesture(name: String, phase: String)  # "start", "end" or "fire"
signal refused(cause: String)
signal joined  # a tracker that knows nothing of this game yet

const HELD := ["wink_left", "wink_right", "eyes_shut", "mouth_open", "smile", "brows_raised"]
const MOMENTARY := ["blink", "double_blink"]
const SILENT_S := 1.0
const MOST_MISSED := 3
const TRACKING := [1, 2]
const CAMERA_FAULTS := [4, 5, 7]
const ENDED := 8
const RUNNING := 0

var is_heard := false
var has_ended := false
var run := 0
var state := 0
var active := false
var calibrated := false
var calibrating := false
var fraction := Vector2(0.5, 0.5)
var head_deg := Vector3()
var head_cm := Vector3()
var error_share := 0.08
var advice := ""
var message := ""
var camera := ""
var player := ""
var cameras := {}

var _held := {}
var _counts := {}
var _is_counting := false  # false until a whole sample has come: the tracker's past is not ours
var _silent_s := 0.0


func update(messages: Array[Array], delta: float) -> void:
	for words in messages:
		_take(words)
	_silent_s = 0.0 if messages else _silent_s + delta
	if _silent_s > SILENT_S:
		_lose()


## What happened while the game stood still must not happen now.
func skip_to_present() -> void:
	_is_counting = false


func forget() -> void:
	_lose()
	run = 0
	state = 0
	has_ended = false


func _lose() -> void:
	is_heard = false
	active = false
	calibrating = false
	for name: String in _held.keys():
		_end(name)


func _take(words: Array) -> void:
	match words:
		["active", var on]:
			active = on == 1
		["point", var x, var y]:
			fraction = Vector2(x, y)
		["head", var yaw, var pitch, var roll, var x, var y, var z]:
			head_deg = Vector3(yaw, pitch, roll)
			head_cm = Vector3(x, y, z)
		["frame", _]:
			_is_counting = not _counts.is_empty()
		["status", _, var code, var is_calibrated, var number]:
			_take_status(code, is_calibrated == 1, number)
		["accuracy", _, var share]:
			error_share = share
		["calibration", _, var phase, ..]:
			calibrating = phase == RUNNING
		["text/advice", var text]:
			advice = text
		["text/message", var text]:
			message = text
		["text/camera", var text]:
			camera = text
		["text/player", var text]:
			player = text
		["text/cameras", ..]:
			cameras = {}
			for index in range(1, words.size() - 1, 2):
				cameras[words[index]] = words[index + 1]
		["text/refusal", var text]:
			refused.emit(text)
		[var address, var value] when address.begins_with("count/"):
			_count(address.get_file(), value)
		[var address, 0] when address.begins_with("held/"):
			_end(address.get_file())


func _take_status(code: int, is_calibrated: bool, number: int) -> void:
	if number != run:
		if code == ENDED:  # it was leaving as we came
			return
		_lose()
		_counts.clear()
		_is_counting = false
	var is_new := number != run or not is_heard
	run = number
	state = code
	calibrated = is_calibrated
	has_ended = code == ENDED
	is_heard = not has_ended
	if has_ended:
		_lose()
	elif is_new:
		joined.emit()


func _count(name: String, count: int) -> void:
	var missed: int = count - _counts.get(name, count if name in HELD + MOMENTARY else 0)
	_counts[name] = count
	for _each in mini(missed, MOST_MISSED) if _is_counting else 0:
		_end(name)
		if name in HELD:
			_held[name] = true
		gesture.emit(name, "start" if name in HELD else "fire")


func _end(name: String) -> void:
	if _held.erase(name):
		gesture.emit(name, "end")
