package classfile

func (f *File) withoutSubroutines() []byte { return nil }
