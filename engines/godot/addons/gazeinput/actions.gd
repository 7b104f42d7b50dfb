## Presses Godot's own input actions for the gestures that are bound to them.

var _bindings := {}  # the gestures of each action
var _down := {}  # gestures, as a set
var _taps := {}  # the same for momentary ones, which are let go after a physics step has seen them
var _pressed := {}  # actions, as a set


func bind(action: StringName, gestures: Array) -> void:
	if not InputMap.has_action(action):
		InputMap.add_action(action)
	_bindings[action] = gestures
	_apply()


func is_down(gesture: String) -> bool:
	return gesture in _down


func take(gesture: String, phase: String) -> void:
	if phase == "end":
		_down.erase(gesture)
	else:
		_down[gesture] = true
	if phase == "fire":
		_taps[gesture] = Engine.get_physics_frames()
	_apply()


func end_taps() -> void:
	for gesture: String in _taps.keys():
		if Engine.get_physics_frames() > _taps[gesture] + 1:
			_taps.erase(gesture)
			take(gesture, "end")


func held_gestures() -> Array:
	return _down.keys().filter(func(gesture): return gesture not in _taps)


func _apply() -> void:
	for action: StringName in _bindings:
		var wanted: bool = _bindings[action].any(is_down)
		if wanted == (action in _pressed):
			continue
		if not _pressed.erase(action):
			_pressed[action] = true
		var event := InputEventAction.new()
		event.action = action
		event.pressed = wanted
		Input.parse_input_event(event)
