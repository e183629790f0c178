Attribute VB_Name = "LogRegButtons"
' The sheet's button and the ribbon's callbacks. Each runs one fixed line of Python.
Option Explicit

Private running As Boolean

Public Sub LogRegDrawChart()
    RunMacro "import xl_logreg.macros; xl_logreg.macros.draw_chart()"
End Sub

Public Sub LogRegRibbonChart(ByVal control As Object)
    RunMacro "import xl_logreg.macros; xl_logreg.macros.ribbon_chart()"
End Sub

Public Sub LogRegRibbonReport(ByVal control As Object)
    RunMacro "import xl_logreg.macros; xl_logreg.macros.ribbon_report()"
End Sub

Public Sub LogRegRibbonHelp(ByVal control As Object)
    RunMacro "import xl_logreg.macros; xl_logreg.macros.ribbon_help()"
End Sub

' An add-in's functions can be called from any workbook's cells, RunPython among them.
' So every procedure of xlwings' module first asks this whether the call is ours.
Public Function LogRegIsCalling() As Boolean
    If LogRegConnecting Then
        LogRegIsCalling = True
    ElseIf running Then
        LogRegIsCalling = TypeName(Application.Caller) <> "Range"
    End If
End Function

Private Sub RunMacro(ByVal command As String)
    If TypeName(ActiveSheet) <> "Worksheet" Then
        MsgBox "Open a worksheet first, and select a cell in its table.", vbExclamation, "Logistic regression"
        Exit Sub
    End If
    On Error GoTo failed
    running = True
    RunPython command
    running = False
    Exit Sub
failed:
    running = False
    MsgBox "Python did not start. Run xl-logreg doctor in a terminal. " & Err.Description, vbCritical, "Logistic regression"
End Sub
