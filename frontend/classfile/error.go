package classfile

import "fmt"

// The Java classes of the errors that a class file can cause.
const (
	ClassFormatError             = "java/lang/ClassFormatError"
	UnsupportedClassVersionError = "java/lang/UnsupportedClassVersionError"
	NoClassDefFoundError         = "java/lang/NoClassDefFoundError"
	VerifyError                  = "java/lang/VerifyError"
)

// An Error is a fault in a class file, as the Java error that reports it.
type Error struct {
	Class   string // the error's class, by internal name
	Message string
}

func (e *Error) Error() string { return e.Class + ": " + e.Message }

// Fail abandons the work on a class file with an error that [Catch] will return.
func Fail(class, format string, args ...any) {
	panic(&Error{class, fmt.Sprintf(format, args...)})
}

// Catch stores the error of a [Fail] in *err, and must be deferred. It lets any other panic pass.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Error:
		*err = cause
	default:
		panic(cause)
	}
}

// malformed fails with a ClassFormatError that names the file.
func (f *File) malformed(format string, args ...any) {
	Fail(ClassFormatError, "%s in class file %s", fmt.Sprintf(format, args...), f.label)
}
