package bench

import "testing"

func TestPausesAreReadFromTheLog(t *testing.T) {
	var r Run
	for line, isPause := range map[string]bool{
		"[0.1s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 23M->2M(380M) 1.500ms": true,
		"[0.2s][info][gc] GC(1) Pause Young (Allocation Failure) 3M->0M(5M) 8.000ms":              true,
		"[0.3s][info][gc] GC(2) Pause Full (System.gc()) 9M->1M(5M) 250.000ms":                    true,
		"[0.0s][info][gc] Using G1": false,
	} {
		if r.notePause([]byte(line)) != isPause {
			t.Error(line)
		}
	}
	young, _ := r.longYoungPause()
	if full, _ := r.usualFullPause(); young != 0.008 || full != 0.25 {
		t.Errorf("young %v, full %v", young, full)
	}
}
