## One run of the gazeinput program.

const Settings = preload("settings.gd")
const FOLDER := "gazeinput-tracker"
const ERROR_MARK := "ERROR gazeinput.cli: "

var _id := -1
var _log_path: String


func _init(command: String, flags: Array) -> void:
	_log_path = ProjectSettings.globalize_path("user://gazeinput-%s.log" % command)
	DirAccess.remove_absolute(_log_path)
	if not _path().is_empty():
		_id = OS.create_process(_path(), [command, "--log=" + _log_path] + flags)


func is_running() -> bool:
	return _id > 0 and OS.is_process_running(_id)


func has_succeeded() -> bool:
	return _id > 0 and OS.get_process_exit_code(_id) == 0


## Once it has ended without success.
func cause() -> String:
	if _id <= 0:
		return "The gazeinput tracker is not installed"
	var lines := FileAccess.get_file_as_string(_log_path)
	if ERROR_MARK not in lines:
		return "The tracker ended with code %d" % OS.get_process_exit_code(_id)
	return lines.get_slice(ERROR_MARK, 1).get_slice("\n", 0).strip_edges()


func kill() -> void:
	if is_running():
		OS.kill(_id)


static func _path() -> String:
	var named: String = Settings.value("tracker")
	if named:
		named = ProjectSettings.globalize_path(named)
		return named if FileAccess.file_exists(named) else ""
	var on_windows := OS.get_name() == "Windows"
	var beside := OS.get_executable_path().get_base_dir()
	var folders := [beside.path_join(FOLDER), beside.path_join("../Resources").path_join(FOLDER)]
	if OS.has_feature("editor"):
		folders.append(ProjectSettings.globalize_path("res://" + FOLDER))
	folders.append_array(OS.get_environment("PATH").split(";" if on_windows else ":", false))
	for folder: String in folders:
		var path := folder.path_join("gazeinput.exe" if on_windows else "gazeinput")
		if FileAccess.file_exists(path):
			return path
	return ""
