## Keys in place of the eyes: Q or E winks, both shut the eyes, M opens the mouth, N smiles, B raises the brows,
## and T turns away.

signal gesture(name: String, phase: String)

var _held := []


func is_active() -> bool:
	return not Input.is_physical_key_pressed(KEY_T)


func update(in_use: bool) -> void:
	var left := Input.is_physical_key_pressed(KEY_Q)
	var right := Input.is_physical_key_pressed(KEY_E)
	var wanted := {
		"wink_left": left and not right,
		"wink_right": right and not left,
		"eyes_shut": left and right,
		"mouth_open": Input.is_physical_key_pressed(KEY_M),
		"smile": Input.is_physical_key_pressed(KEY_N),
		"brows_raised": Input.is_physical_key_pressed(KEY_B),
	}
	var before := _held
	_held = wanted.keys().filter(func(name): return wanted[name] and in_use and is_active())
	for name: String in wanted:
		if (name in before) != (name in _held):
			gesture.emit(name, "start" if name in _held else "end")
