package ssa

// coarsenLocks keeps a monitor that is left only to be entered again, with nothing between that could stop or deoptimise.
func coarsenLocks(f *Func, _ *Options) {
	for _, b := range f.Blocks {
		var exit *Value
		removed := false
		for _, v := range b.Values {
			switch {
			case v.Op == OpMonitorExit:
				exit = v
			case v.Op == OpMonitorEnter && exit != nil && exit.Args[0] == v.Args[0]:
				f.Remark(v.Pos, "locks", true, "kept the lock that had just been released")
				exit.Remove()
				v.Remove()
				exit, removed = nil, true
			case v.Op == OpCheckpoint: // no later pass makes a guard from one
			case v.State != nil || v.Is(FlagOrdered):
				exit = nil
			}
		}
		if removed {
			b.Compact()
		}
	}
}
