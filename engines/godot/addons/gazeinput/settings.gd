## What Project Settings has under gazeinput.

const DEFAULTS := {
	"tracker": "",  # the program; empty for a gazeinput-tracker folder beside the game, or else the PATH
	"source": "",  # a camera's name or index, a video, or "mouse"; empty for the user's own choice
	"port": 17730,
	"mouse_fallback": true,  # while there is no camera
	"calibrate_new_players": true,
	"start_with_game": true,  # otherwise the camera stays off until GazeInput.start()
}


static func value(key: String) -> Variant:
	return ProjectSettings.get_setting("gazeinput/" + key, DEFAULTS[key])


static func show_in_editor() -> void:
	for key: String in DEFAULTS:
		ProjectSettings.set_setting("gazeinput/" + key, value(key))
		ProjectSettings.set_initial_value("gazeinput/" + key, DEFAULTS[key])
		ProjectSettings.set_as_basic("gazeinput/" + key, true)
