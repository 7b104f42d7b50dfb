extends Node2D


func _process(_delta: float) -> void:
	queue_redraw()


func _draw() -> void:
	draw_string(ThemeDB.fallback_font, Vector2(20, 30), GazeInput.advice)
	if GazeInput.active:
		var radius := 120 if Input.is_action_pressed("scope") else 40
		draw_circle(GazeInput.point, radius, Color.GOLD, false, 4)
